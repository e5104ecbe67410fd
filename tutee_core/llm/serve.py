"""Runs an open model on this machine, behind OpenAI's interface."""

from __future__ import annotations

import os
import shlex
import socket
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from tutee_core.errors import InputError
from tutee_core.installing import alone_in
from tutee_core.llm import llamacpp
from tutee_core.llm.weights import gguf_file
from tutee_core.programs import child, last_line

_HOST, _LOAD_SECONDS = "127.0.0.1", 600
# llama.cpp takes its options from the environment too, so users can set any of these otherwise.
_DEFAULTS = {
    "LLAMA_ARG_CTX_SIZE": "4096",
    "LLAMA_ARG_N_PARALLEL": "1",
    "LLAMA_ARG_CACHE_RAM": "1024",  # Megabytes for the prompts that it has already read.
    "OMP_WAIT_POLICY": "passive",  # The robot needs these cores too.
}


def serve(model: str, port: int) -> None:
    """Print what to export once the model answers, and serve until a signal comes."""
    _require_free(port)
    with alone_in(llamacpp.folder(), "the language model"):
        weights, server = gguf_file(model), llamacpp.program("llama-server")
    name, log = Path(model).name or "local", llamacpp.folder() / f"server-{port}.log"
    command = (server, "--model", weights, "--alias", name, "--host", _HOST, "--port", port)
    with child(command, log, env=_DEFAULTS | dict(os.environ)) as process:
        if _comes_up(process, port):
            print(f"export OPENAI_BASE_URL=http://{_HOST}:{port}/v1")
            print(f"export TUTEE_LLM_MODEL={shlex.quote(name)}", flush=True)
            print("Set those where you start the robot. Ctrl-C ends the server.", file=sys.stderr)
            process.wait()
    raise InputError(f"the model's server ended: {last_line(log)}. The rest is in {log}")


def _require_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot use port {port}: {cause}. Choose another with --port") from None


def _comes_up(process: subprocess.Popen[bytes], port: int) -> bool:
    deadline = time.monotonic() + _LOAD_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError, HTTPException), closing(HTTPConnection(_HOST, port, 5)) as link:
            link.request("GET", "/health")
            if link.getresponse().status == 200:
                return True
        time.sleep(0.2)
    return False
