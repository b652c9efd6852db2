"""Search and learning for any game that has a `Position`: networks, their search, and vector stepping."""
