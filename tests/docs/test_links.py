import re

import pytest
from tests.conftest import ROOT
from tests.docs.pages import PAGES, name_of, prose_of


def links_of(page):
    """Each relative link's file and anchor."""
    links = (link.partition("#") for link in re.findall(r"\]\(([^)\s]+)\)", prose_of(page)) if "://" not in link)
    return [((page.parent / path).resolve() if path else page, anchor) for path, _, anchor in links]


def anchors_of(page):
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md", ROOT / "examples" / "README.md"], ids=name_of)
def test_every_link_leads_somewhere(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_of(page)
        if not path.exists() or (anchor and anchor not in anchors_of(path))
    ]
    assert broken == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    assert set(index.parent.rglob("*.md")) - {path for path, _ in links_of(index)} == {index}
