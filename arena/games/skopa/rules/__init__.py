"""The rules of Skopa: all that a referee needs."""
