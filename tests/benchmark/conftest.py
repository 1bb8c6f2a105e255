import json

import pytest

SPEC = """
sizes = [40, 120, 5000]
repeats = 2

[[grid]]
techniques = ["none", "oversample", "aeda", "label-names"]
classifiers = ["svm", "nb"]
"""


@pytest.fixture(scope="session")
def corpora(tmp_path_factory, example):
    """A user's own folder: four shuffles of the example, one with labels that are codes."""
    folder, entries = tmp_path_factory.mktemp("corpora"), []
    for number in range(4):
        table = example.table.set_axis(["text", "label"], axis=1).sample(180, random_state=number)
        if not number:
            table["label"] = table["label"].factorize()[0]
        table.to_csv(folder / f"{number}.csv", index=False)
        entries.append({"name": f"mine{number}", "file": f"{number}.csv", "family": f"own{number}", "language": "es"})
    (folder / "manifest.json").write_text(json.dumps(entries))
    (folder / "spec.toml").write_text(SPEC)
    return folder
