"""`recommend` on large files against `pandas.read_csv`, and how soon it refuses files past the limits.

Each case is a whole process, and the refusals run under a 2 GB cap on their address space. Linux only. Delete rows
from the file to time them again.
"""

import gzip
import json
import random
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import pandas as pd
import wordfreq

from augguide.tables import TableWriter, limits, write
from augguide_benchmark.studies._resumable import record

SIZES = (100_000, 1_000_000)
_CAP_BYTES = 2 * 1024**3
_CHUNK_ROWS = 50_000
_ENDINGS = ("", "!!", " 😡", " #OtraVez", " https://example.com/a1B2c3", " jajaja 😂")
_PROGRAMS = {
    "recommend": [str(Path(sysconfig.get_path("scripts")) / "augguide"), "recommend"],
    "pandas": [sys.executable, "-c", "import pandas, sys; pandas.read_csv(sys.argv[1])"],
}
# A child's peak memory starts at its parent's, so a small process stands between this one and the program.
_LAUNCHER = """
import json, resource, subprocess, sys, time
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
started = time.perf_counter()
done = subprocess.run(sys.argv[2:], capture_output=True, text=True)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(json.dumps(dict(
    seconds=time.perf_counter() - started,
    cpu_seconds=used.ru_utime + used.ru_stime,
    peak_mb=used.ru_maxrss // 1024,
    outcome=(done.stderr.strip() or f"exit {done.returncode}") if done.returncode else "ok",
)))
"""


def measure(corpora: Path, rows: Path) -> pd.DataFrame:
    within = {f"tweets-{size}.csv": partial(_tweets, rows=size) for size in SIZES}
    past: dict[str, Callable[[Path], None]] = {
        "rows.csv": partial(_tweets, rows=limits.MAX_ROWS + 1),
        "characters.csv": _long_text,
        "classes.csv": _classes,
        "unpacked.csv.gz": _packed,
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, make in (within | past).items():
            programs, cap = (list(_PROGRAMS), 0) if name in within else (["recommend"], _CAP_BYTES)
            for program in programs:
                timed = partial(_timed, program, Path(folder, name), make, cap)
                record(rows, {"file": name, "program": program}, timed)
    table = pd.read_csv(rows)
    peer = table[table["program"] == "pandas"].set_index("file")
    for figure in ("cpu_seconds", "peak_mb"):
        table[f"{figure}_ratio"] = table[figure] / table["file"].map(peer[figure])
    return table[[*table.columns.drop("outcome"), "outcome"]].round(1)


def _timed(program: str, path: Path, make: Callable[[Path], None], cap: int) -> dict[str, Any]:
    if not path.exists():
        make(path)
    figures: dict[str, Any] = json.loads(
        subprocess.check_output([sys.executable, "-c", _LAUNCHER, str(cap), *_PROGRAMS[program], path])
    )
    return figures | {"outcome": " ".join(figures["outcome"].split())[-200:]}


def _tweets(path: Path, rows: int) -> None:
    """Spanish words drawn by frequency, about 130 characters a text, with a mention, a comma and often an emoji."""
    draw = random.Random(0)
    words = wordfreq.top_n_list("es", 20_000)
    weights = list(accumulate(1 / rank for rank in range(1, len(words) + 1)))
    phrases = [" ".join(draw.choices(words, cum_weights=weights, k=11)) for _ in range(_CHUNK_ROWS)]
    with TableWriter(path) as writer:
        for start in range(0, rows, _CHUNK_ROWS):
            ids = range(start, min(start + _CHUNK_ROWS, rows))
            parts = zip(ids, *(draw.choices(pool, k=len(ids)) for pool in (phrases, phrases, _ENDINGS)), strict=True)
            texts = [f"@cuenta{number} {first}, {second}{ending}" for number, first, second, ending in parts]
            labels = draw.choices(["positivo", "neutro", "negativo"], k=len(ids))
            writer.write(pd.DataFrame({"id": ids, "text": texts, "label": labels}))


def _long_text(path: Path) -> None:
    write(pd.DataFrame({"text": ["a " * 50_000_000, "b"], "label": ["x", "y"]}), path)


def _classes(path: Path) -> None:
    write(pd.DataFrame({"text": "un texto cualquiera", "label": range(1_000_000)}), path)


def _packed(path: Path) -> None:
    """5.2 GB unpacked."""
    path.write_bytes(gzip.compress(b"un texto cualquiera,bueno\n" * 1_000_000) * 200)
