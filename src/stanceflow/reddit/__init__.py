"""From a subreddit to a labelled, pseudonymised corpus (ControBench 3.3 to 3.5, A.4, A.8)."""
