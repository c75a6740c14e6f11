"""Prometheus metrics. Every label has a bounded set of values and none holds a person's text."""
