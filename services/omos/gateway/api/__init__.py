"""The newcomer's JSON API."""
