"""Methods that label a text towards a target."""
