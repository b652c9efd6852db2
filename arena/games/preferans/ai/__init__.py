"""What search and learning use of Preferans: its position, its features and its search."""
