"""`tutee parse` and `tutee llm serve`, from the outside."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.models import PATIENCE, StandIn, steps
from tests.test_tiers import HOUSED, PUT

pytestmark = pytest.mark.usefixtures("no_model")

TUTEE = str(Path(sys.executable).with_name("tutee"))
# Stands in for llama.cpp's server, as far as `serve` deals with it.
SERVER = f"""#!{sys.executable}
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer

options = dict(zip(sys.argv[1::2], sys.argv[2::2]))
if b"broken" in open(options["--model"], "rb").read():
    sys.exit("failed to load the model")

class Health(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()

HTTPServer((options["--host"], int(options["--port"])), Health).serve_forever()
"""


def tutee(*arguments, lines=b""):
    return subprocess.run([TUTEE, *arguments], input=lines, capture_output=True, timeout=PATIENCE)


def test_parse_gives_every_line_an_intent_and_needs_no_openai(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = b"\xef\xbb\xbfpick up the ball\r\n\n\xff\xfe\x00\n" + b"go " * 9000 + b"\nstop"
    done = tutee("parse", lines=lines)
    intents = [json.loads(line) for line in done.stdout.splitlines()]
    assert [intent["kind"] for intent in intents] == ["command", *["unknown"] * 3, "stop"]
    assert "too long" in intents[3]["reason"]
    assert b"tutee_core.llm.client" in done.stderr
    assert b" openai" not in done.stderr


def test_parse_asks_the_model_that_the_environment_names(monkeypatch):
    with closing(StandIn()) as server:
        server.answers = [steps(PUT)]
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("TUTEE_LLM_MODEL", "stand-in")
        done = tutee("parse", lines=HOUSED.encode())
    assert json.loads(done.stdout)["guess"] == "put the red block in the bowl"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("parse --robot pandaa", "pandaa"),
        ("parse --params missing.yaml", "does not exist"),
        ("parse --home missing", "does not exist"),
        ("llm serve --port 70000", "not a port"),
        ("bench parser --data .", "cannot read"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    done = tutee(*arguments.split())
    assert done.returncode == 2
    assert message in done.stderr.decode()


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """The arguments that serve a file with those bytes, on a port that is free."""
    (tmp_path / "llama-server").write_text(SERVER)
    (tmp_path / "llama-server").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def arguments(content):
        if content:
            (tmp_path / "my model.gguf").write_bytes(content)
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = str(free.getsockname()[1])
        return "llm", "serve", "--model", str(tmp_path / "my model.gguf"), "--port", port

    return arguments


def test_serve_prints_what_to_export_and_takes_its_server_with_it(serve):
    arguments = serve(b"GGUF")
    with subprocess.Popen([TUTEE, *arguments], stdout=subprocess.PIPE, text=True) as process:
        try:
            printed = [process.stdout.readline().strip() for _ in range(2)]
            (server,) = psutil.Process(process.pid).children()
            assert {link.laddr.ip for link in server.net_connections()} == {"127.0.0.1"}
            assert b"Choose another with --port" in tutee(*arguments).stderr
        finally:
            process.send_signal(signal.SIGINT)
    assert printed == [
        f"export OPENAI_BASE_URL=http://127.0.0.1:{arguments[-1]}/v1",
        "export TUTEE_LLM_MODEL='my model.gguf'",
    ]
    assert not server.is_running()


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "does not exist"), (b"text", "not a GGUF"), (b"GGUF broken", "failed to load")],
)
def test_serve_says_what_is_wrong_with_a_model(serve, content, message):
    done = tutee(*serve(content))
    assert (done.returncode, done.stdout) == (2, b"")
    assert message in done.stderr.decode()
