"""Folders and zips."""

import json
import shutil
import zipfile

import pyarrow as pa
import pytest

from augguide.errors import AugguideError
from augguide.files import Upload, check_output, limits, read, stream_texts


@pytest.fixture(params=["folder", "zip"])
def bundle(request, tmp_path):
    def make(files):
        for name, content in files.items():
            (path := tmp_path / "all" / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        if request.param == "folder":
            return tmp_path / "all"
        shutil.make_archive(tmp_path / "all", "zip", tmp_path / "all")
        return Upload("all.zip", (tmp_path / "all.zip").read_bytes())

    return make


def by_class(rows):
    return {f"{label}/{at}.txt": f"{text}\r\n" for at, (text, label) in enumerate(rows)}


def test_a_folder_for_each_class(bundle, rows, pairs):
    clutter = {"README.md": "Hola", "bueno/.DS_Store": "\0", "__MACOSX/malo/1.txt": "\0", "malo/foto.png": "\0"}
    corpus = read(bundle(by_class(rows) | clutter | {"malo/1.txt": rows[1][0].encode("cp1252")}))
    assert pairs(corpus) == rows[::2] + rows[1::2]
    assert "'malo/foto.png'" in corpus.reading.remarks[0]


@pytest.mark.parametrize(
    ("name", "header"), [("{}.txt", []), ("reviews.{}", []), ("{}.csv", ["texto"]), ("{}/all.txt", [])]
)
def test_a_file_for_each_class(bundle, rows, pairs, name, header):
    files = {name.format(own): "\n".join(header + [t for t, label in rows if label == own]) for _, own in rows}
    assert pairs(read(bundle(files))) == rows[::2] + rows[1::2]


def test_a_file_for_each_annotator(bundle, rows, pairs):
    def answers(labels):
        return "\n".join(json.dumps({"text": t, "label": label}) for (t, _), label in zip(rows, labels, strict=True))

    right = answers([label] for _, label in rows)
    files = {"a.jsonl": answers([["malo"]] * 6), "b.jsonl": right, "c.jsonl": right, "d.jsonl": answers([[]] * 6)}
    corpus = read(bundle(files))
    assert pairs(corpus) == rows
    assert "Two people agreed 67%" in corpus.reading.remarks[1]


@pytest.mark.parametrize(
    "files",
    [
        {"texts.txt": "uno\ndos", "labels.txt": "a\nb"},
        {"train.txt": "uno\ndos", "test.txt": "tres\ncuatro"},
        {"enero.csv": "text,label\nuno,a\ndos,b", "marzo.csv": "text,label\ntres,a\ncuatro,b"},
        {"train/a/1.txt": "uno", "train/b/1.txt": "dos", "test/a/1.txt": "tres"},
    ],
)
def test_parts_that_are_not_classes_are_never_mixed(bundle, files):
    with pytest.raises(AugguideError, match="Give just one of them"):
        read(bundle(files))


def test_texts_without_labels_come_in_the_order_of_their_numbers(bundle):
    source = bundle({f"nota{at}.txt": f"Nota {at}\nFin" for at in range(12)})
    assert next(stream_texts(source)).texts == [f"Nota {at}\nFin" for at in range(12)]
    with pytest.raises(AugguideError, match="no labels"):
        read(source)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_ROWS", 5), ("MAX_UNPACKED_BYTES", 100), ("MAX_TEXT_CHARACTERS", 20)]
)
def test_the_limits_hold(bundle, rows, monkeypatch, limit, value):
    source = bundle(by_class(rows))
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(AugguideError, match="the limit"):
        read(source)


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_a_zips_names_keep_their_accents(rows, tmp_path, encoding):
    names = [name.encode(encoding) for name in ("reclamação", "elogio à loja")]
    with zipfile.ZipFile(path := tmp_path / "all.zip", "w") as archive:
        for at, (text, _) in enumerate(rows):
            archive.writestr(f"{'XY'[at % 2] * len(names[at % 2])}/{at}.txt", text)
    content = path.read_bytes().replace(b"X" * len(names[0]), names[0]).replace(b"Y" * len(names[1]), names[1])
    assert set(read(Upload("all.zip", content)).labels) == {"reclamação", "elogio à loja"}


def test_a_file_of_an_input_folder_is_not_overwritten(tmp_path):
    (path := tmp_path / "bueno.csv").write_text("texto\nuno\n")
    with pytest.raises(AugguideError, match="overwrite the input"):
        check_output(path, inputs=[tmp_path], overwrite=True)


def test_files_names_do_not_pass_for_the_label_beside_a_column_of_classes(bundle, rows, pairs):
    lines = [",".join(row) for row in rows]
    source = bundle(
        {"enero.csv": "\n".join(["texto,tono", *lines[:3]]), "marzo.csv": "\n".join(["texto,tono", *lines[3:]])}
    )
    with pytest.raises(AugguideError, match="could be the label: 'tono', 'part'"):
        read(source)
    assert pairs(read(source, label="tono")) == rows


def test_annotators_files_need_no_familiar_header(bundle, rows, pairs):
    table = "\n".join(map(",".join, [("texto", "tono"), *rows]))
    assert pairs(read(bundle({"ana.csv": table, "eva.csv": table}))) == rows


def test_a_file_for_each_task(bundle, rows, pairs):
    def task(text, label):
        return json.dumps({"data": {"text": text}, "annotations": [{"result": [{"value": {"choices": [label]}}]}]})

    assert pairs(read(bundle({f"{at}.json": task(*row) for at, row in enumerate(rows)}))) == rows


def stored(at, text, label, person=1):
    result = [{"from_name": "tono", "type": "choices", "value": {"choices": [label]}}]
    return {"completed_by": {"id": person}, "result": result, "task": {"id": at, "data": {"text": text}}}


@pytest.mark.parametrize("name", ["{}", "{}.json"])
def test_label_studios_bucket_with_a_file_for_each_annotation(bundle, rows, pairs, name):
    annotations = [stored(at, *row) for at, row in enumerate(rows)]
    annotations += [stored(0, rows[0][0], rows[1][1], person) for person in (2, 3)]
    files = {name.format(at): json.dumps(one) for at, one in enumerate(annotations)}
    assert pairs(read(bundle(files))) == [(rows[0][0], rows[1][1]), *rows[1:]]
    with pytest.raises(AugguideError, match=r"but 99\S* is damaged"):
        read(bundle(files | {name.format(99): '{"result": ['}))


def test_label_studios_bucket_with_a_file_for_each_task(bundle, rows, pairs):
    annotations = [stored(at, *row) for at, row in enumerate(rows)]
    tasks = [one["task"] | {"annotations": [one | {"task": at}]} for at, one in enumerate(annotations)]
    assert pairs(read(bundle({f"{task['id']}.json": json.dumps(task) for task in tasks}))) == rows


@pytest.mark.parametrize("folders", [[""], ["train/", "test/"]])
def test_a_folder_of_save_to_disk_is_refused_as_what_it_is(bundle, folders):
    table, sink = pa.table({"text": ["Muy bien"], "label": [1]}), pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema) as writer:
        writer.write(table)
    files = {"data-00000-of-00001.arrow": (shard := sink.getvalue().to_pybytes()), "state.json": "{}"}
    for source in (bundle({at + name: own for at in folders for name, own in files.items()}), Upload("a.arrow", shard)):
        with pytest.raises(AugguideError, match=r"save_to_disk .* to_parquet"):
            read(source)
