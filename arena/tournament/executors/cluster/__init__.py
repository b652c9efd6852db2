"""Play a run on a Dask cluster. docs/cluster.md describes how."""
