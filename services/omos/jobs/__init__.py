"""The job table, and what runs its jobs and sweeps, on threads or through Celery.

A claim counts an attempt and takes a lease, which the worker keeps renewing. The attempt number
shuts out a worker that has outlived its lease. Claims and the steps between stages do not wait for
the disk, and are done again after a power cut.

In a cluster, a woken worker takes the most pressing job from the database, so a repeated task does
no harm and a lost one only costs time. A worker runs one retry at a time, so that a job that kills
its worker uses up its own attempts and not those of its neighbours.
"""
