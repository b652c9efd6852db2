"""Questions to stored matches: reports, replays, reviews and verification."""
