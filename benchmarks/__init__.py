"""Measures speed, as ratios within one run."""
