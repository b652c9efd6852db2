"""Playing many matches: configs, the schedule, workers, the store and the statistics."""
