"""How Preferans is shown to people: words, drawings and the guide."""
