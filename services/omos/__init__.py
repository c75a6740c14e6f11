"""OMoS. The command line, HTTP routes and settings are public; every Python name is private."""
