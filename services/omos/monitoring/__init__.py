"""Logs and Prometheus metrics. Labels are bounded, and nothing holds a person's text."""
