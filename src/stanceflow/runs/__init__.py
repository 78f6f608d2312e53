"""Tuning, fitting and predicting, for any method."""
