"""Cases, with their notes, drafts and appointments."""
