"""Search for good values of a bot's options, and test them against those that it began with."""
