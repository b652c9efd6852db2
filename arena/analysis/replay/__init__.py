"""Show a match to people, in the terminal or as frames for the HTML viewer."""
