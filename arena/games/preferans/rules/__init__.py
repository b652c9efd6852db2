"""The rules of Preferans: all that a referee needs."""
