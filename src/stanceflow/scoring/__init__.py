"""Predictions against answers."""
