"""Tables, jobs and migrations."""
