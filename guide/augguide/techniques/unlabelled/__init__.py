"""Techniques that label a pool of unlabelled texts."""
