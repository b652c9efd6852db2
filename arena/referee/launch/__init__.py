"""Turn a bot's files into a command that runs it: copied, built and confined as needed."""
