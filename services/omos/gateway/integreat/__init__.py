"""Stands in for Integreat's production chat: for its app, and for its CMS."""
