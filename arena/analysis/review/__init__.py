"""Find where a bot loses its points, by having a stronger bot judge its decisions."""
