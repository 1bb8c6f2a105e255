"""One evaluator for `run` and the benchmark, so that what was measured is what users get."""
