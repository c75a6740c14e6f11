"""Runs the job handlers."""
