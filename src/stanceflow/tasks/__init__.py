"""What a method may see, and the answers that it may not."""
