"""The workshop's pages, for editors, for counselors in training and for volunteers."""
