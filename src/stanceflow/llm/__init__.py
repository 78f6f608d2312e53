"""One client for any OpenAI-compatible endpoint, with a reply cache and a spending cap."""
