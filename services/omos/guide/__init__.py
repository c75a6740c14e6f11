"""Turns a region's pages into quotable lines."""
