"""What the web table and the site share: listening, guards, the error type and the review queue."""
