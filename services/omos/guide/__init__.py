"""Pages in: read from a source, parsed into lines and sections, stored and synced."""
