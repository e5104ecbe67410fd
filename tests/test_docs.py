"""The manual's links lead somewhere, and every page can be reached."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links(page)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_or_the_reference_index_lists_every_page():
    indexes = ROOT / "README.md", ROOT / "docs/reference/README.md"
    listed = {target for index in indexes for target, _ in links(index)}
    assert set(PAGES[1:]) - listed == set()


def test_the_pages_that_the_code_names_exist():
    folders = ("config", "msgs", "nodes", "tools", "tutee_client", "tutee_core")
    kinds = (".py", ".yaml", ".txt", ".msg", ".srv", ".action", ".js")
    files = [file for name in folders for file in (ROOT / name).rglob("*") if file.suffix in kinds]
    named = {page for file in files for page in re.findall(r"docs/[\w/-]+\.md", file.read_text())}
    assert named and [page for page in named if not (ROOT / page).exists()] == []
