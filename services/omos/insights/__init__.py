"""What a region learns from its chat. It is worked out on request, and nothing of it is kept."""
