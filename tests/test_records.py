"""The log and the bag, on disks that fill up and in files that are cut short."""

import errno
import json
import os
import subprocess
import sys
from contextlib import closing
from queue import SimpleQueue

import pytest
from rosbags.rosbag2 import Reader

from tutee_core.errors import InputError
from tutee_core.messages import Event, EventKind, Progress, Stage, Utterance
from tutee_core.records import entries, logbook
from tutee_core.records.accounts import accounts
from tutee_core.records.bag import Bag, Topic
from tutee_core.records.logbook import Logbook
from tutee_core.records.recording import Recording
from tutee_core.recovery.outages import Notice

NOON = 1_767_268_800 * 10**9
TOPIC = Topic("/speech", "std_msgs/msg/String", "string data\n", {})
LOG = "import sys, tutee_nodes.cli as c; status = c.main(); assert 'rclpy' not in sys.modules"


def heard(text, at):
    return entries.of_line(Utterance(NOON + at, text), 0)


def write(home, *news, **options):
    with closing(Logbook(home, pytest.fail, **options)) as log:
        for entry in news:
            log.add(entry)


def texts(home):
    return [entry and entry.text for entry in logbook.read(home)]


def tutee_log(home, *arguments):
    command = [sys.executable, "-c", f"{LOG}; sys.exit(status)", "log", "--home", home, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def messages(path):
    with Reader(path) as bag:
        return [bytes(data) for _, _, data in bag.messages()]


def test_an_account_gives_each_action_its_reason_and_tells_of_a_new_plan():
    def plan(at, reason, *steps):
        stages = (Stage(steps[0], reason), *map(Stage, steps[1:]))
        return entries.of_plan(Progress(NOON, "", stages, 0), NOON + at)

    def action(at, text, status):
        return entries.of_event(Event(EventKind.ACTION, text, "", status, NOON), NOON + at)

    (account,) = accounts(
        [
            *(action(2, "pick", "started"), action(3, "pick", "failed")),
            *(action(5, "pick", "started"), action(6, "pick", "done")),
            *(action(8, "place", "started"), heard("tidy", 0)),
            plan(1, "it was asked for", "pick", "place"),
            plan(4, "it slipped", "pick", "place"),
            plan(7, "", "place"),
        ]
    )

    assert list(account.rows())[1:] == [
        ("Planned", "pick, then place"),
        ("Did", "pick (failed)"),
        ("  because", "it was asked for"),
        ("Planned", "pick, then place"),
        ("Did", "pick"),
        ("  because", "it slipped"),
        ("Did", "place (not seen to end)"),
    ]


def test_what_is_retained_is_not_logged_again_after_a_restart(tmp_path):
    write(tmp_path, heard("one", 1), heard("two", 2))
    write(tmp_path, heard("one", 1), heard("two", 2), heard("two", 3))

    assert texts(tmp_path) == ["one", "two", "two"]


def test_the_log_keeps_its_latest_entries_within_its_size(tmp_path):
    for number in range(60):
        write(tmp_path, heard(str(number), number), largest=1000)

    kept = texts(tmp_path)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 2400
    assert len(kept) > 8 and kept == [str(number) for number in range(60 - len(kept), 60)]


def test_a_log_that_cannot_be_written_says_so_once_and_catches_up(tmp_path):
    (obstacle := tmp_path / logbook.NEWER).mkdir()
    complaints = SimpleQueue()
    with closing(Logbook(tmp_path, complaints.put)) as log:
        log.add(heard("one", 1))
        assert "cannot write my log" in complaints.get(timeout=60)
        log.add(heard("two", 2))
        obstacle.rmdir()

    assert (texts(tmp_path), complaints.empty()) == (["one", "two"], True)


def test_tutee_log_reads_round_damage_and_keeps_control_characters_from_the_terminal(tmp_path):
    write(tmp_path, heard("wave", 1), heard("\x1b[2Jpick\n\x9b\u202e up the Mug", 2))
    with (tmp_path / logbook.NEWER).open("ab") as file:
        file.write(b'\xff\x00\n{"version": 2, "kind": "said", "time_ns": 5}\n{"version": 1, "ki')
    died = entries.of_notice(Notice("parser", "died", "A node died.", 0), NOON + 4)
    write(tmp_path, heard("drop the mug", 3), died)

    shown = tutee_log(tmp_path)
    found = tutee_log(tmp_path, "--json", "--limit", "1", "MUG")

    assert (shown.returncode, shown.stdout.count("From the owner")) == (0, 3), shown.stderr
    assert "Notice: A node died." in shown.stdout and "newer Tutee: 3" in shown.stderr
    assert shown.stdout.replace("\n", "").isprintable() and "[2Jpick " in shown.stdout
    assert json.loads(found.stdout)["heard"] == "drop the mug" and "1 before" in found.stderr
    assert tutee_log(tmp_path / "nowhere").returncode == 2


def test_a_bag_is_whole_after_each_flush_and_never_takes_another_files_place(tmp_path):
    with closing(Bag(path := tmp_path / "runs/run.mcap")) as killed:
        for data in (b"one", b"two"):
            killed.add(TOPIC, data, NOON, NOON)
            killed.flush()
        killed.add(TOPIC, b"too late", NOON, NOON)

    told = []
    with closing(Recording(str(path), told.append)) as again:
        again.add(TOPIC, b"three", NOON)

    assert messages(path) == [b"one", b"two"]
    assert messages(path.with_name("run_1.mcap")) == [b"three"] and "run_1.mcap" in told[0]


def test_a_full_disk_ends_the_recording_with_a_notice_and_a_whole_file(tmp_path, monkeypatch):
    def pwrite(file, data, at, real=os.pwrite):
        if at >= 5000:
            raise OSError(errno.ENOSPC, "No space left on device")
        written.put(data)
        return real(file, data[: 5000 - at], at)

    monkeypatch.setattr(os, "pwrite", pwrite)
    told, written = SimpleQueue(), SimpleQueue()
    with closing(Recording(str(tmp_path / "run.mcap"), told.put)) as recording:
        recording.add(TOPIC, b"early", NOON)
        while b"\x28\xb5\x2f\xfd" not in written.get(timeout=60):  # A chunk, by zstd's mark.
            pass
        recording.add(TOPIC, os.urandom(9000), NOON)
        assert "the disk is full" in told.get(timeout=60)
        recording.add(TOPIC, b"late", NOON)

    assert (messages(tmp_path / "run.mcap"), told.empty()) == ([b"early"], True)

    monkeypatch.setattr(os, "pwrite", lambda file, data, at: pwrite(file, data, 5000))
    Recording(str(tmp_path / "run.mcap"), told.put).close()
    assert "the disk is full" in told.get_nowait() and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(("name", "cause"), [("run.bag", ".mcap"), ("file/run.mcap", "exists")])
def test_a_bag_that_cannot_be_made_names_the_cause(tmp_path, name, cause):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        Recording(str(tmp_path / name), pytest.fail)
