import datetime as dt
import io
import os
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from augguide.errors import AugguideError
from augguide.files import Upload, check_output, read, sinks, stream_texts, write, writer

FORMATS = ["csv", "tsv", "xlsx", "jsonl", "parquet"]
PIECES = [*",;|\t\n\r\"'\\ =aé😀\0\x1b\ufeff\u2028", "NA", "1.0", "_x000D_", "<r>", "</r>", "&amp;", "bueno"]
texts = st.one_of(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.text(max_size=20))


@pytest.fixture
def table(rows):
    return pd.DataFrame(rows, columns=["text", "label"])


@pytest.mark.parametrize("extension", FORMATS)
@given(cells=st.lists(st.tuples(texts.filter(str.strip), texts), min_size=2, max_size=6))
@example(cells=[("<r>a</r>", " "), ("a,bueno\nb,malo\nc", "=1+1"), ("_x0041_", "\r\n")])
@example(cells=[("uno", '{"ImportId"'), ("dos", '{"ImportId"'), ('{"ImportId"', "")])
def test_what_was_written_is_read_back(tmp_path_factory, extension, cells):
    table = pd.DataFrame(cells, columns=["text", "extra"]).assign(label=(["bueno", "malo"] * 3)[: len(cells)])
    write(table, path := tmp_path_factory.getbasetemp() / f"round.{extension}")
    corpus = read(path)
    assert corpus.texts == table["text"].tolist()
    assert corpus.table.fillna("").to_dict("list") == table.to_dict("list")


@pytest.mark.parametrize("extension", FORMATS)
def test_gzip_chunks_and_columns_whose_type_drifts(table, tmp_path, extension):
    chunks = [
        table[:0].assign(extra=None),
        table[:2].assign(extra=None),
        table[2:4].assign(extra=[1, 2]),
        table[4:].assign(extra=["x", 3]),
    ]
    write(chunks, path := tmp_path / f"out.{extension.upper()}.gz")
    assert path.read_bytes()[:2] == b"\x1f\x8b"
    assert [str(cell) for cell in read(path).table["extra"][2:]] == ["1", "2", "x", "3"]


@pytest.mark.parametrize("extension", FORMATS)
def test_other_kinds_of_cell(table, tmp_path, extension):
    more = {
        "id": 1473624195212918785,
        "day": dt.date(2025, 1, 31),
        "at": pd.Timestamp("2025-01-31", tz="UTC"),
    }
    write(table.assign(**more, score=float("inf"), tags=[["a"]] * 6), path := tmp_path / f"out.{extension}")
    row = read(path).table.iloc[0]
    assert [str(row[name]) for name in more] == [str(cell) for cell in more.values()]


def test_excel_sees_accents_and_no_formula(table, tmp_path):
    write(table, tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,label\n")
    write(table.assign(text="=1+1"), tmp_path / "out.xlsx")
    sheet = zipfile.ZipFile(io.BytesIO((tmp_path / "out.xlsx").read_bytes())).read("xl/worksheets/sheet1.xml")
    assert b"<t>=1+1</t>" in sheet
    assert b"<f>" not in sheet


def test_a_workbook_cuts_nothing(table, tmp_path, monkeypatch):
    with pytest.raises(AugguideError, match="32,767 characters a cell, and row 2 has 32,768"):
        write(table.assign(text="😀" * 16_384), tmp_path / "out.xlsx")
    with pytest.raises(AugguideError, match="no '_x0041_x0041_'"):
        write(table.assign(text="_x0041_x0041_"), tmp_path / "out.xlsx")
    monkeypatch.setattr(sinks, "SHEET_ROWS", 6)
    with pytest.raises(AugguideError, match="5 rows"):
        write(table, tmp_path / "out.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", FORMATS)
def test_an_interruption_leaves_the_earlier_file(table, tmp_path, extension):
    (path := tmp_path / f"out.{extension}").write_text("earlier")

    def chunks():
        yield table
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write(chunks(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")


def test_permissions_are_a_plain_files(table, tmp_path):
    (tmp_path / "plain").touch()
    write(table, path := tmp_path / "out.csv")
    assert path.stat().st_mode == (tmp_path / "plain").stat().st_mode
    path.chmod(0o640)
    write(table, path)
    assert path.stat().st_mode & 0o777 == 0o640


def test_unusable_outputs_are_refused_early(table, tmp_path):
    write(table, given := tmp_path / "in.csv")
    (tmp_path / "soft.csv").symlink_to(given)
    os.link(given, tmp_path / "hard.csv")
    (tmp_path / "folder.csv").mkdir()
    for name, cause in {
        "out.doc": "extension",
        "out.gz": "extension",
        "absent/out.csv": "does not exist",
        "folder.csv": "is a folder",
        "in.csv": "overwrite",
        "soft.csv": "overwrite",
        "hard.csv": "overwrite",
    }.items():
        with pytest.raises(AugguideError, match=cause):
            check_output(tmp_path / name, inputs=[None, table, str(given)])
    check_output(given, inputs=[Upload(str(given), b"")])


def test_half_an_emoji_is_named_and_leaves_no_file(tmp_path):
    with pytest.raises(AugguideError, match="half an emoji"):
        write(pd.DataFrame({"text": ["cortado \ud83d"]}, dtype=object), tmp_path / "out.csv")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extension", ["csv", "tsv"])
def test_a_formula_gets_an_apostrophe_that_the_reader_takes_off(tmp_path, extension):
    live = ["=1+1", " =1", "+SUM(1)", "-2+cmd|x!A0", "@SUM(A1)", "+'[libro.xlsx]a'!A1", "'=1"]
    plain = ["@ana hola", "- bien (creo)", "+1 me gusta", "-5", "@ana mira http://t.co/a :(", "1+1=2"]
    write(pd.DataFrame({"text": live + plain, "label": "a", "=x": 1}), path := tmp_path / f"out.{extension}")
    written = pd.read_csv(path, sep="," if extension == "csv" else "\t")
    assert (written["text"].tolist(), written.columns[-1]) == ([f"'{cell}" for cell in live] + plain, "'=x")
    (chunk,) = stream_texts(path)
    assert (chunk.texts, chunk.table.columns[-1]) == (live + plain, "=x")


def test_parquets_integers_stay_integers_beside_gaps(rows, tmp_path):
    big = [2**53 + 1, None] * 3
    columns = {
        "small": pa.array([7, None] * 3, pa.uint8()),
        "list": [big] * 6,
        "object": [{"id": number} for number in big],
    }
    pq.write_table(pa.table({"text": [t for t, _ in rows], "label": [0, 1] * 3, **columns}), tmp_path / "in.parquet")
    write(read(tmp_path / "in.parquet").table, tmp_path / "out.parquet")
    before, after = (pq.read_table(tmp_path / name).to_pydict() for name in ("in.parquet", "out.parquet"))
    assert repr(after) == repr(before)


@pytest.mark.parametrize(("write_it", "part"), [(writer.write, pd.DataFrame({"a": [1]})), (writer.write_bytes, b"a")])
def test_a_failure_in_making_the_rows_is_not_called_one_of_writing(tmp_path, write_it, part):
    def parts():
        yield part
        raise OSError("The weights cannot be read")

    with pytest.raises(AugguideError, match=r"The work stopped.*The weights cannot be read"):
        write_it(parts(), tmp_path / "out.csv")
    assert list(tmp_path.iterdir()) == []
