"""From collected threads to labelled texts, as MT²-CSD was made (III-A to III-C)."""
