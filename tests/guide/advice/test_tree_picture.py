from xml.etree import ElementTree

import pytest

from augguide.locale import speaking
from augguide.reports.tree_picture import tree_svg
from augguide.reports.trees import leaves_of
from augguide.selection.evidence import trees

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize(("locale", "word"), [("en", "classifier"), ("es", "lasificador"), ("pt", "lassificador")])
@pytest.mark.parametrize("task", ["SA", "EA"])
def test_the_picture_has_every_leaf_and_a_key_and_fits_a_page(task, locale, word):
    tree = trees()[task]
    with speaking(locale):
        svg = ElementTree.fromstring(tree_svg(tree, "<SA>"))
    labels, boxes = [node.text for node in svg.iter(f"{SVG}text")], list(svg.iter(f"{SVG}rect"))
    assert labels[0] == "<SA>"
    assert sum(word in label for label in labels[: len(boxes)]) == len(leaves_of(tree))
    assert any("(ensemble)" in label for label in labels[len(boxes) :])
    assert max(int(box.get("x")) + int(box.get("width")) for box in boxes) < int(svg.get("width")) <= 1000
