"""Stanceflow's own method for users."""
