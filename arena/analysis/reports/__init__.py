"""Reports of what a stored run shows, in several formats."""
