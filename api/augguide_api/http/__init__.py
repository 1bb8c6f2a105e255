"""The HTTP service: the API, and what guards it."""
