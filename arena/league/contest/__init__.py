"""Contests: leagues with entrants, a queue of their uploads, and a final. docs/contest.md describes them."""
