"""Playing matches between bot processes: starting, timing, confining and refereeing them."""
