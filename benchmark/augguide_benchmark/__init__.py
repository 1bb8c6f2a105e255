"""Corpora x sizes x pipelines -> the results table."""
