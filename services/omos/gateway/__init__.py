"""HTTP only: the chat, the inbox and health."""
