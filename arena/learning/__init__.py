"""Search and learning that serve any game with a `Position`."""
