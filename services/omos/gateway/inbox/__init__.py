"""The staff's pages under /inbox/."""
