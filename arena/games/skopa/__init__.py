"""Dubrovnik Skopa."""
