"""Measures the figures of docs/files.md: `python tests/guide/tables/measure.py SCRATCH_FOLDER [WORD...]`.

Each case is a fresh process under a 2 GB cap on its address space. Words select the cases. Linux only.
"""

import gzip
import random
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from augguide.errors import AugguideError
from augguide.tables import TableWriter, read, stream_texts, write

CAP = 2 * 1024**3
WORDS = "hoy qué día más largo, no llegó el tren y la gente está harta de esperar #OtraVez @metro".split()  # noqa: SIM905


def tweets(path, rows):
    """Made-up texts of about 130 characters. Most need quotes, and one in three has an emoji."""
    draw = random.Random(0)
    with TableWriter(path) as writer:
        for start in range(0, rows, 50_000):
            ids = range(start, min(start + 50_000, rows))
            texts = [" ".join(draw.choices(WORDS, k=25)) + f" {n}" + " 😡" * (n % 3 == 0) for n in ids]
            writer.write(pd.DataFrame({"id": ids, "text": texts, "label": draw.choices("abc", k=len(ids))}))


def packed(path, _):
    path.write_bytes(gzip.compress(b"un texto cualquiera,bueno\n" * 1_000_000) * 200)


def long_text(path, length):
    write(pd.DataFrame({"text": ["a " * (length // 2), "b"], "label": ["x", "y"]}), path)


def classes(path, count):
    write(pd.DataFrame({"text": "un texto cualquiera", "label": range(count)}), path)


FORMATS = ("csv", "jsonl", "parquet")
CASES = [
    ("read", tweets, 2_000, "csv"),
    *(("read", tweets, rows, extension) for extension in FORMATS for rows in (100_000, 1_000_000)),
    ("read", tweets, 100_000, "xlsx"),
    *(("copy", tweets, rows, extension) for extension in FORMATS for rows in (100_000, 1_000_000)),
    *(("refuse", tweets, 2_000_001, extension) for extension in FORMATS),
    ("refuse", long_text, 200_002, "csv"),
    ("refuse", long_text, 100_000_000, "csv"),
    ("refuse", classes, 1_000_000, "csv"),
    ("refuse", packed, 5_200_000_000, "csv.gz"),
]


def run(action, path):
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    started, outcome = time.process_time(), ""
    try:
        if action == "copy":
            with TableWriter(path.with_name(f"copy{path.suffix}")) as writer:
                for chunk in stream_texts(path):
                    writer.write(chunk.table)
        else:
            outcome = f"{len(read(path).texts):,} rows"
    except AugguideError as error:
        outcome = str(error)
    peak = int(re.search(r"VmHWM:\s+(\d+)", Path("/proc/self/status").read_text())[1]) // 1024
    print(f"{action:7}{path.name:28}{time.process_time() - started:5.1f} s {peak:5} MB  {outcome}")


def main(folder, *words):
    for action, make, size, extension in CASES:
        path = Path(folder) / f"{make.__name__}-{size}.{extension}"
        if all(word in f"{action} {path.name}" for word in words):
            if not path.exists():
                make(path, size)
            subprocess.run([sys.executable, __file__, "--run", action, path], check=False)


if __name__ == "__main__":
    if sys.argv[1] == "--run":
        run(sys.argv[2], Path(sys.argv[3]))
    else:
        main(*sys.argv[1:])
