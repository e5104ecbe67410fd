import os
from contextlib import ExitStack
from unittest import mock

import pytest

from tests.ros.graphs import NAMESPACES, Graph
from tutee_nodes.runner.isolation import PrivateDomain


@pytest.fixture(scope="package", autouse=True)
def domain(labeller):
    """Every ROS test stays on loopback. The model is fetched first, so no node waits for it."""
    private = PrivateDomain()
    with mock.patch.dict(os.environ, private.environment(), clear=True):
        yield private
    private.close()


@pytest.fixture
def graph(tmp_path):
    """Starts nodes in processes of their own."""
    with ExitStack() as stack:

        def start(*nodes, namespace=None, **parameters):
            namespace = namespace or next(NAMESPACES)
            parameters["memory"] = {"home": str(tmp_path / namespace.strip("/"))}
            stack.callback((started := Graph(nodes, namespace, parameters)).close)
            return started

        yield start
