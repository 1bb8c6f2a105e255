"""What the library knows about words and texts."""
