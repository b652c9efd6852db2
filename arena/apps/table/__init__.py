"""The web table lets people play in a browser. docs/playing.md describes it."""
