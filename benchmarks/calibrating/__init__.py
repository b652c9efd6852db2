"""These are the parts of `calibration.py`: its bots, its trials, and the truths that they are held to."""
