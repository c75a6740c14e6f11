"""Translation that keeps numbers and links intact."""
