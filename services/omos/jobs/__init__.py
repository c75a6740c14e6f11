"""The job table, and what runs its jobs and sweeps, on threads or through Celery."""
