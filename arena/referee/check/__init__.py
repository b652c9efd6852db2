"""`arena check`: try a bot in every phase and form of a game, and say what is wrong with it."""
