"""The web table, where people play in a browser. docs/playing.md describes it."""
