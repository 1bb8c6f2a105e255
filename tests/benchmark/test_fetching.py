import json
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from augguide_benchmark.manifest import read_manifest

PINNED = "somos-ubb/DataAugmentation/6b1774400fd9568c3fb47262ebc0269dc2ec0e94"


@pytest.fixture
def mirror(shared, tmp_path):
    shutil.copytree(shared / "corpora" / "paper", tmp_path / "served" / PINNED, copy_function=shutil.copyfile)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_fetched_corpora_are_the_benchmarks_and_join_the_users_own(command, mirror, shared, tmp_path):
    (folder := tmp_path / "corpora").mkdir()
    (folder / "manifest.json").write_text(json.dumps([{"name": "a", "file": "a.csv", "family": "a", "language": "es"}]))
    assert command("benchmark", "fetch", "--corpora", folder, "--mirror", mirror)[0] == 0
    fetched, published = read_manifest(folder), read_manifest(shared / "corpora")
    assert fetched.pop("a")
    assert len(fetched) == 9
    for name, entry in fetched.items():
        ours, theirs = entry.read(), published[name].read()
        assert (ours.texts, ours.labels) == (theirs.texts, theirs.labels), name


def test_a_changed_file_is_refused(command, mirror, tmp_path):
    (tmp_path / "served" / PINNED / "18Octubre" / "18Octubre_train.csv").write_text("texto,etiqueta\n")
    code, _, error = command("benchmark", "fetch", "--corpora", tmp_path / "corpora", "--mirror", mirror)
    assert (code, "checksum differs" in error) == (1, True)
    assert not (tmp_path / "corpora").exists()
