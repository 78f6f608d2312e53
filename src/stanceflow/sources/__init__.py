"""What comes from outside: released data files and pretrained models."""
