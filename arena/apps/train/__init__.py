"""`arena train` learns a policy by self-play, and keeps it as a folder bot."""
