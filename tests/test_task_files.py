"""Task files, and `tutee tasks`."""

import sys
from contextlib import closing
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests import shelves
from tests.shelves import STOW, WAVE
from tutee_core.memory.store import Store
from tutee_core.teaching import taskfile
from tutee_core.teaching.library import Library
from tutee_nodes import cli

WRITTEN = """\
version: 1
tasks:
  - task: clear the table
    steps:
      - each: every block
        as: block
        do:
          - if: "{block} is red"
            then:
              - stow {block}
            else:
              - put {block} on the plate
      - until: there is no ball
        do:
          - put a ball in the bowl
      - wait: there is a mug

  - task: stow {thing}
    also:
      - stash {thing}
    makes:
      - safe
    methods:
      - when: there is a bowl
        steps:
          - put {thing} in the bowl
      - steps:
          - act: "pick: {thing}"
"""


@pytest.fixture
def home(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home"


@pytest.fixture
def tasks(home, capsys):
    """Runs `tutee tasks`. Returns its status, and all that it printed."""

    def run(*arguments):
        argv = ["tutee", "tasks", *map(str, arguments), "--home", str(home)]
        with mock.patch.object(sys, "argv", argv), mock.patch("signal.signal"):
            return cli.main(), "".join(capsys.readouterr())

    return run


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "tasks.yaml").write_text(text)
        return tmp_path / "tasks.yaml"

    return write


@settings(max_examples=60)
@given(st.lists(shelves.routines, max_size=3, unique_by=lambda routine: routine.heading))
def test_any_tasks_come_back_from_their_file_as_they_were(tmp_path_factory, routines):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    path.write_bytes(taskfile.dump(routines).encode())
    assert taskfile.load(path) == sorted(routines, key=lambda routine: routine.heading)


def test_a_file_is_exported_as_it_was_imported(tasks, file):
    status, said = tasks("import", path := file(WRITTEN))
    assert (status, said.splitlines()[-1]) == (0, "2 added, 0 replaced, 0 unchanged.")

    assert tasks("export") == (0, WRITTEN)
    path.write_text("older")
    assert tasks("export", path) == (0, "")
    assert path.read_text() == WRITTEN
    assert tasks("list") == (0, "clear the table\nstow {thing}\n")


@pytest.mark.parametrize("name", ["stow", "Stow {thing}", "stow something", "stash the red mug"])
def test_a_task_is_shown_by_any_of_its_names(tasks, file, name):
    tasks("import", file(WRITTEN))
    status, said = tasks("show", name)
    assert status == 0
    assert "put it in the bowl" in said
    assert "plate" not in said


def test_a_misspelt_name_gets_a_suggestion(tasks, file):
    tasks("import", file(WRITTEN))
    status, said = tasks("show", "claer the tabel")
    assert status == 2
    assert "did you mean 'clear the table'?" in said


def test_an_import_merges_and_reaches_a_robot_that_has_the_store_open(tasks, file, home):
    with closing(Store(str(home))) as store:
        (library := Library(store)).refresh()
        library.save([WAVE, STOW])

        assert tasks("import", file(WRITTEN)) == (
            0,
            "added     clear the table\nreplaced  stow {thing}\n"
            "1 added, 1 replaced, 0 unchanged.\n",
        )
        library.refresh()
        assert library.match("wave").routine == WAVE
        assert library.match("stow the mug").routine.makes == ("safe",)
    assert tasks("import", file(WRITTEN)) == (0, "0 added, 0 replaced, 2 unchanged.\n")


def test_a_task_whose_gap_was_renamed_replaces_the_old_one(tasks, file):
    tasks("import", file(WRITTEN))
    status, said = tasks("import", file(WRITTEN.replace("{thing}", "{item}")))
    assert (status, said.splitlines()[0]) == (0, "replaced  stow {item}")
    assert tasks("list") == (0, "clear the table\nstow {item}\n")


def test_looking_makes_no_store_and_nor_does_a_bad_import(tasks, file, home):
    assert tasks("list") == (0, "No tasks have been learned.\n")
    assert tasks("show", "wave")[0] == 2
    assert tasks("export") == (0, "version: 1\ntasks: []\n")
    assert tasks("import", file("tasks: [{task: spin, steps: [spin]}]"))[0] == 2
    assert list(home.iterdir()) == []


def test_an_export_never_replaces_the_store(tasks, file, home):
    tasks("import", file(WRITTEN))
    assert tasks("export", home / "memory.sqlite")[0] == 2
    assert tasks("export") == (0, WRITTEN)


@pytest.mark.parametrize(
    ("right", "wrong", "line", "message"),
    [
        ('"{block} is red"', "{block} is red", 8, "put the text in quotes"),
        ("every block", "{things}", 5, "put the text in quotes"),
        ("also:\n      - stash {thing}", "also: [stash {thing}]", 19, "put the text in quotes"),
        ('"pick: {thing}"', "pick: the mug", 28, "has a colon in quotes"),
        ("- wait:", "- wiat:", 16, "did you mean 'wait'?"),
        ("else:", "esle:", 12, "did you mean 'else'?"),
        ("        as: block\n", "", 5, "'each' needs 'as'"),
        ("there is a mug", "12", 16, "should be text"),
        ("- put a ball in the bowl", "-", 15, "is empty"),
        ("- put a ball in the bowl", '- "put \\0"', 15, "not text"),
        ("    methods:", "    steps: wave\n    methods:", 18, "either 'steps' or 'methods'"),
        ("task: stow {thing}", "task: clear the table", 18, "appears twice"),
        ("there is a mug", "a little while", 16, "cannot be read as a condition"),
        ("there is a bowl", "bowl", 24, "cannot be read as a condition"),
        ("every block", "is is is", 5, "does not name things"),
        ("put a ball in the bowl", "the ball is nice", 15, "cannot be read as one command"),
        ("version: 1", "version: 2", 1, "reads format version 1"),
        ("- put {block} on", "- put {blok} on", 12, "{blok}"),
        ("- wait: there is a mug", "- clear the table", 3, "without end"),
        (
            "- wait: there is a mug",
            "- &a {if: there is a mug, then: [*a, *a]}",
            16,
            "stands within",
        ),
        ("clear the table", "stow {item}", 18, "cannot be told from"),
    ],
)
def test_a_bad_import_names_the_line_and_changes_nothing(
    tasks, file, home, right, wrong, line, message
):
    with closing(Store(str(home))) as store:
        store.write_tasks([replace(STOW, also=())])
    before = store.path.read_bytes()

    status, said = tasks("import", file(WRITTEN.replace(right, wrong)))

    assert status == 2
    assert f"tasks.yaml, line {line}: " in said
    assert message in said
    assert store.path.read_bytes() == before
