"""The store: one SQLite file for each run, with one writer. docs/formats.md describes it."""
