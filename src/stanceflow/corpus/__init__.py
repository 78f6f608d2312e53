"""Checked tables that every source is converted to, and their statistics."""
