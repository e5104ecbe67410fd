import itertools
import os
import time
from queue import SimpleQueue

from tests.stories import Reply
from tutee_nodes.runner.link import Link
from tutee_nodes.runner.processes import Processes

PATIENCE = 180
NAMESPACES = (f"/test{number}" for number in itertools.count())


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


class Graph:
    def __init__(self, nodes, namespace, parameters):
        self.events = SimpleQueue()
        self.processes = Processes(parameters, os.environ, nodes, namespace)
        self.link = Link(self.events.put, namespace)
        self.node = self.link.node

    def reply(self):
        events = [self.events.get(timeout=PATIENCE)]
        while events[-1].kind != "waiting":
            events.append(self.events.get(timeout=PATIENCE))
        return Reply(events)

    def close(self):
        ended = self.processes.ended()
        self.processes.close()
        self.link.close()
        assert ended == {}
