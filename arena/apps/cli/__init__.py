"""The commands. Each has a thin module that imports its work only when it runs, so that `--help` is instant."""
