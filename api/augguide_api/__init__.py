"""The ways in: command line and HTTP API."""

import os

# Arrow's own allocator reserves gigabytes of address space, which fails under a memory cap.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
