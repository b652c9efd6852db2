"""The site, which shows any run in a browser and takes a contest's submissions. docs/contest.md describes it."""
