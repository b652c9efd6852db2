"""How Skopa is shown to people: words, drawings and the guide."""
