"""Stanceflow's own method for texts."""
