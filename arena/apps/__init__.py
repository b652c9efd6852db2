"""What people use: the commands, the Python library, terminal play, the web table, the site and training."""
