"""Two machines in one: network namespaces with a veth pair between them, and no shared memory."""

import shutil
import subprocess
from contextlib import ExitStack, contextmanager

import pytest

_BOOT = "mount -t tmpfs tmpfs /dev/shm && ip link set lo up && echo up && exec cat"


class Machine:
    """It lasts as long as the process that holds its namespaces."""

    def __init__(self, stack, address, *unshare):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        holder = stack.enter_context(subprocess.Popen([*unshare, "sh", "-c", _BOOT], **pipes))
        if not holder.stdout.readline():
            pytest.skip(f"cannot make namespaces here: {holder.stderr.read().decode().strip()}")
        self.address, self.pid = address, holder.pid
        self.shell = ["nsenter", f"--target={self.pid}", "--preserve-credentials", "-U", "-n", "-m"]

    def ip(self, words):
        subprocess.run([*self.shell, "ip", *words.split()], check=True, capture_output=True)


@contextmanager
def two_machines():
    if not all(map(shutil.which, ("unshare", "nsenter", "ip"))):
        pytest.skip("needs unshare, nsenter and ip")
    with ExitStack() as stack:
        robot = Machine(stack, "192.0.2.1", "unshare", "-rnm")
        workstation = Machine(stack, "192.0.2.2", *robot.shell, "unshare", "-nm")
        try:
            robot.ip(f"link add name wire type veth peer name wire netns {workstation.pid}")
        except subprocess.CalledProcessError as error:
            pytest.skip(f"cannot make a veth pair here: {error.stderr.decode().strip()}")
        for machine in (robot, workstation):
            machine.ip(f"address add {machine.address}/24 dev wire")
            machine.ip("link set wire up")
        yield robot, workstation
