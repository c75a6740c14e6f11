"""The stored guides, how they are replaced, and those that a process serves."""
