"""Playing batches on workers and keeping their results: what runs, comparisons and leagues share."""
