"""Read and validate configs, which are YAML as people type it, and turn them into frozen settings."""
