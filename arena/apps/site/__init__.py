"""The site shows any run in a browser, and takes the submissions of a contest. docs/contest.md describes it."""
