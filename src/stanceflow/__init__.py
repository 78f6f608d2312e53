"""Stance detection in online debate, as a Snakemake workflow."""
