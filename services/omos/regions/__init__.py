"""A region's settings, opening hours and notifications."""
