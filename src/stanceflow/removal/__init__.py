"""Taking people's data out again, on request."""
