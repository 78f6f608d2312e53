"""Methods that label a user from the interaction graph."""
