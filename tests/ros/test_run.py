"""`tutee run`, from the outside."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from urllib.request import Request, urlopen

import imageio_ffmpeg
import pexpect
import psutil
import pytest

from tests.ros.graphs import PATIENCE, eventually
from tutee_core.bench.tabletop import RELATIONS
from tutee_core.errors import InputError
from tutee_nodes.graph import SIM_GRAPH
from tutee_nodes.runner import isolation

TUTEE = str(Path(sys.executable).with_name("tutee"))


class Run:
    def __init__(self, stack, *arguments, shell=()):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = stack.enter_context(
            subprocess.Popen(
                [*shell, TUTEE, "run", "--json", *arguments],
                text=True,
                start_new_session=True,
                **pipes,
            )
        )
        stack.callback(self.process.kill)

    def until(self, kind):
        events = [json.loads(self.process.stdout.readline())]
        while events[-1]["event"] != kind:
            events.append(json.loads(self.process.stdout.readline()))
        return events

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def nodes(self):
        return psutil.Process(self.process.pid).children(recursive=True)


@pytest.fixture
def run(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments: Run(stack, "--home", str(tmp_path), *arguments)


def piped(tmp_path, lines, *arguments):
    command = [TUTEE, "run", "--home", str(tmp_path), "--no-window", *arguments]
    return subprocess.run(command, input=lines, capture_output=True, timeout=2 * PATIENCE)


def complaints(log):
    """A slow machine is told that the start is taking a while."""
    return [line for line in log.splitlines() if "Still waiting for" not in line]


def gone(processes):
    return eventually(
        lambda: not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in processes)
    )


def test_the_graph_lives_through_bad_lines_and_then_does_the_job(tmp_path):
    lines = [
        b"",
        b"zxqv wobble",
        "🤖".encode(),
        b"x" * 1_000_000,
        b"\xff\x00",
        b"put the red block in the bowl",
    ]
    done = piped(tmp_path, b"\r\n".join(lines), "--json", "--fast")

    events = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, complaints(done.stderr.decode())) == (0, [])
    results = [event for event in events if event["event"] == "result"]
    assert [result["status"] for result in results] == ["not_understood"] * 5 + ["done"]
    assert "too long" in results[3]["reason"]
    assert [event["event"] for event in events].count("waiting") == len(lines) + 1
    objects = events[-2]["objects"]
    assert RELATIONS["inside"](
        *(a - b for a, b in zip(objects["red"], objects["bowl"], strict=True))
    )


@pytest.mark.slow_robot
def test_piped_text_gets_a_transcript_and_a_video(tmp_path):
    video = tmp_path / "new folder" / "run.mp4"
    done = piped(tmp_path, b"pick up the red block\n", "--fast", "--record", str(video))

    assert done.returncode == 0
    assert b"tutee: Done: I am holding the red block." in done.stdout
    _, *frames = imageio_ffmpeg.read_frames(str(video))
    assert len(set(frames)) > 30


@pytest.mark.parametrize(
    ("flag", "content", "message"),
    [
        ("--scene", None, "does not exist"),
        ("--scene", "objects: [{name: a}]", "line 1: objects[0].kind: is missing"),
        ("--params", None, "does not exist"),
        ("--params", "decision: [", "not valid YAML"),
        (
            "--params",
            "parser: {ros__parameters: {vocabulary: /no/such.yaml}}",
            "/no/such.yaml does not exist",
        ),
        ("--home", "a file", "as the home folder"),
    ],
)
def test_a_bad_file_gets_a_plain_message(tmp_path, flag, content, message):
    if content:
        (tmp_path / "given").write_text(content)
    done = piped(tmp_path, b"", flag, str(tmp_path / "given"))

    assert done.returncode == 2
    assert message in done.stderr.decode()
    assert b"Traceback" not in done.stderr


def test_two_runs_stay_on_loopback_do_not_hear_each_other_and_leave_nothing_behind(run):
    first, second = run("--fast"), run("--fast")
    before = second.until("waiting")[-2]
    first.until("waiting")
    nodes = first.nodes() + second.nodes()
    assert len(nodes) == 2 * len(SIM_GRAPH)
    assert {link.laddr.ip for node in nodes for link in node.net_connections()} == {"127.0.0.1"}

    first.type("pick up the red block")
    assert first.until("waiting")[-2]["held"] == "red"
    second.type("/sim add extra pink ball 0.6 -0.25")
    truth, _ = second.until("waiting")
    assert truth["objects"] == before["objects"] | {"extra": [0.6, -0.25, 0.025]}

    first.type("put it in the bowl")
    first.until("action")
    os.killpg(first.process.pid, signal.SIGINT)  # As Ctrl-C does.
    second.process.kill()
    assert first.process.wait(PATIENCE) == 130
    assert gone(nodes)
    assert complaints(first.process.stderr.read()) == []


def test_a_domain_is_in_use_while_any_node_of_an_earlier_run_is_left(monkeypatch):
    with closing(isolation.PrivateDomain()) as free:
        monkeypatch.setattr(isolation, "DOMAINS", [free.id])
    with socket.socket(type=socket.SOCK_DGRAM) as fifth_node:
        fifth_node.bind(("127.0.0.1", 7418 + 250 * free.id))
        with pytest.raises(InputError, match="is taken"):
            isolation.PrivateDomain()


def test_a_misspelt_flag_gets_a_suggestion():
    done = subprocess.run([TUTEE, "run", "--fsat"], capture_output=True, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1][-21:]) == (2, " Did you mean --fast?")


def test_the_terminal_chat_opens_the_console_and_has_line_editing_and_a_status_line(tmp_path):
    arguments = ["run", "--no-window", "--home", str(tmp_path)]
    opened = tmp_path / "opened"
    screen = {"WAYLAND_DISPLAY": "none", "BROWSER": f"sh -c 'echo %s > {opened}'"}
    environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": ""} | screen
    with pexpect.spawn(
        TUTEE, arguments, env=environment, encoding="utf-8", timeout=PATIENCE
    ) as chat:

        def expect(text):
            while chat.expect_exact([text, "\x1b[6n"]):  # A terminal answers where its cursor is.
                chat.send("\x1b[1;1R")

        expect("What shall I do?")
        address = eventually(lambda: opened.exists() and opened.read_text().strip())
        urlopen(Request(f"{address}say", b'{"text": "thank you"}', {"Origin": address[:-1]}))
        expect("thank you")
        expect("My pleasure.")
        chat.send("up the red block\x01pick \r")
        expect("to stop.")
        chat.send("stop\r")
        expect("Stopped.")
        nodes = psutil.Process(chat.pid).children()
        chat.sendintr()
        expect(pexpect.EOF)
    assert chat.exitstatus == 130
    assert gone(nodes)


@pytest.mark.skipif(
    not all(map(shutil.which, ("xvfb-run", "xwininfo"))), reason="needs xvfb-run and xwininfo"
)
def test_a_window_opens_when_there_is_a_screen(tmp_path):
    window = "until xwininfo -root -tree | grep -q MuJoCo; do sleep 0.5; done"
    script = f'({window}; echo hello) | "$0" run --home "$1"'
    done = subprocess.run(
        ["xvfb-run", "-a", "sh", "-c", script, TUTEE, tmp_path],
        capture_output=True,
        timeout=PATIENCE,
    )

    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, b"tutee: Hello.")
