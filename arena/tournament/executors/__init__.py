"""Executors, which play batches of blocks in worker processes, on this machine or on a cluster."""
