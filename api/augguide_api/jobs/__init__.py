"""Jobs: a folder each, a durable queue, and a worker process for each job."""
