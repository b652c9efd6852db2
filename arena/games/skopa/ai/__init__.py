"""What search and learning use of Skopa: its position, its features and its search."""
