"""The newcomer's web page. The server renders its frame; its scripts use the JSON API."""
