"""Conversations, and the job handlers that run the stages."""
