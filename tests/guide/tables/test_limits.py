import gzip

import pandas as pd
import pytest

from augguide.errors import AugguideError
from augguide.tables import Upload, limits, read, stream_texts, write

FORMATS = ["csv", "jsonl", "parquet", "xlsx"]


@pytest.mark.parametrize("extension", FORMATS)
def test_rows(rows, tmp_path, monkeypatch, extension):
    write(pd.DataFrame(rows, columns=["text", "label"]), path := tmp_path / f"data.{extension}")
    monkeypatch.setattr(limits, "MAX_ROWS", 6)
    read(path)
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    with pytest.raises(AugguideError, match="more than 5 rows"):
        read(path)


@pytest.mark.parametrize("extension", ["csv.gz", "parquet", "xlsx"])
def test_unpacked_size(rows, tmp_path, monkeypatch, extension):
    table = pd.DataFrame([(text * 50, label) for text, label in rows] * 50, columns=["text", "label"])
    write(table, path := tmp_path / f"data.{extension}")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    assert path.stat().st_size < 100_000
    with pytest.raises(AugguideError, match="unpacked"):
        read(path)


def test_text_length(upload, rows):
    assert len(read(upload("text,label", *rows, ("a" * 200_000, "malo"))).texts) == 7
    for cell in ["a" * 200_001, "a" * 3_000_000, '"' + "una línea\n" * 300_000 + '"']:
        file = Upload("data.csv", gzip.compress(upload("text,label", *rows, (cell, "malo")).content, 1))
        with pytest.raises(AugguideError, match="line 8: a text has more than 200,000"):
            read(file)
    with pytest.raises(AugguideError, match="line 2: a text has more than 200,000"):
        list(stream_texts(upload("uno", "a" * 200_001)))


def test_classes():
    frame = pd.DataFrame({"text": "un texto", "label": list(range(1001)) * 2})
    assert len(set(read(frame[frame["label"] > 0]).labels)) == 1000
    with pytest.raises(AugguideError, match="more than 1,000 classes"):
        read(frame, label="label")


def test_columns(upload):
    with pytest.raises(AugguideError, match="more than 5,000 columns"):
        read(upload(*[["a"] * 5001] * 2))
