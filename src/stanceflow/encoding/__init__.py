"""Texts to tokens and vectors."""
