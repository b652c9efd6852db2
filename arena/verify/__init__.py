"""Checking match records against the rules."""
