"""The methods, and the trainers that their families share."""
