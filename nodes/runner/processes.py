"""The graph's nodes as child processes, which do not outlive their parent."""

from __future__ import annotations

import json
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tutee_core.errors import InputError, failure
from tutee_core.messages import Code
from tutee_core.programs import end_with_parent
from tutee_core.recovery.keepsakes import FOLDER, RESTARTED
from tutee_core.recovery.restarts import BAD_INPUT, Restarts
from tutee_nodes.graph import SIM_REMAPPINGS, SIMULATORS, NodeSpec

PATIENCE = 20.0
"""Seconds that a node gets to finish, say, a video."""
Parameters = Mapping[str, Mapping[str, object]]


def for_nodes(graph: Sequence[NodeSpec], **arguments: object) -> dict[str, dict[str, object]]:
    """Each argument that is not None, for every node that takes it."""
    given = {name: value for name, value in arguments.items() if value is not None}
    return {node.name: {k: v for k, v in given.items() if k in node.arguments} for node in graph}


class Processes:
    """Use it on a thread that lasts: Linux ends the nodes when their parent thread ends."""

    def __init__(
        self,
        parameters: Parameters,
        environment: Mapping[str, str],
        nodes: Sequence[NodeSpec],
        namespace: str = "/",
    ) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="tutee-")
        self._optional = {node.name for node in nodes if node.optional}
        self._environment = {**environment, FOLDER: self._folder.name}
        self.restarts, self.own_nodes = Restarts(SIMULATORS), list[str]()
        """`own_nodes` are this process's, which a restarted node has to reach too."""
        self.children = {
            node.name: self._start(self._command(node, parameters.get(node.name, {}), namespace))
            for node in nodes
        }

    def keep_alive(self) -> None:
        """Start again each node that has ended, or else raise why the run has to end."""
        for name, code in self.ended().items():
            if reason := self.restarts.objection(name, code):
                raise InputError(reason) if code == BAD_INPUT else failure(Code.INTERNAL, reason)
            again = {RESTARTED: " ".join(self.own_nodes)}
            self.children[name] = self._start(self.children[name].args, **again)

    def ended(self) -> dict[str, int]:
        """The exit status of each node that has ended, but for those that were not needed."""
        return {
            name: code
            for name, child in self.children.items()
            if (code := child.poll()) is not None and (code or name not in self._optional)
        }

    def close(self) -> None:
        for child in self.children.values():
            child.terminate()
            child.send_signal(signal.SIGCONT)
        deadline = time.monotonic() + PATIENCE
        for child in self.children.values():
            try:
                child.wait(max(deadline - time.monotonic(), 0))
            except subprocess.TimeoutExpired:
                child.kill()
                child.wait()
        self._folder.cleanup()

    def _start(self, command: Any, **environment: str) -> subprocess.Popen[bytes]:
        return subprocess.Popen(
            command,
            env=self._environment | environment,
            stdin=subprocess.DEVNULL,
            stdout=2,
            preexec_fn=end_with_parent(signal.SIGTERM),
        )

    def _command(self, node: NodeSpec, values: Mapping[str, object], namespace: str) -> list[str]:
        # JSON is YAML with every string quoted, so that no path is read as anything but text.
        file = Path(self._folder.name, f"{node.name}.yaml")
        section = {"ros__parameters": {"use_sim_time": False, **node.defaults, **values}}
        file.write_text(json.dumps({"/**": section}, ensure_ascii=False), encoding="utf-8")
        command = [sys.executable, "-P", "-m", "tutee_nodes.main", node.name, "--ros-args"]
        command += [
            "--params-file",
            str(file),
            "--log-level",
            "warn",
            "--disable-external-lib-logs",
        ]
        for source, target in (("__ns", namespace), *SIM_REMAPPINGS):
            command += ["-r", f"{source}:={target}"]
        return command
