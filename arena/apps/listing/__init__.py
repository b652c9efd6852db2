"""The list of `arena runs`: all that is stored under results/."""
