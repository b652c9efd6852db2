"""Studies, which play one config under every combination of some values."""
