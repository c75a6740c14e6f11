"""Builds the product's parts from the settings; nothing else constructs them."""
