"""Matches between people and bots, in the terminal or at the web table."""
