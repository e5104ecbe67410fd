"""The ROS domain of a run, which leaves this machine only for a named peer."""

from __future__ import annotations

import os
import random
import socket

from tutee_core.errors import InputError
from tutee_core.paths import config_dir
from tutee_nodes.network import towards

DOMAINS = range(30, 101)
"""Above those that people tend to pick, and below where DDS's ports meet Linux's ephemeral ones."""
_PARTICIPANTS = 32
"""As many as the profiles look for."""
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
_FOREIGN = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "ROS_SUPER_CLIENT",
    "ROS_LOCALHOST_ONLY",
    "CYCLONEDDS_URI",
    "GZ_IP",
    "GZ_PARTITION",
    "GZ_RELAY",
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "RMW_FASTRTPS_USE_QOS_FROM_XML",
)


class Domain:
    """The user's own, in which a real camera's driver and `tutee doctor` are."""

    def environment(self) -> dict[str, str]:
        """Discovery stays on this machine, unless a DDS profile of the user's is to decide."""
        own = os.environ.get(_RANGE) == "SYSTEM_DEFAULT"
        return {**os.environ, _RANGE: "SYSTEM_DEFAULT" if own else "LOCALHOST"}

    def close(self) -> None:
        """It is not this run's to give up."""


class PrivateDomain(Domain):
    """One that nobody else uses. Held until `close`, or until this process ends in any way."""

    def __init__(self) -> None:
        self._claim = socket.socket(socket.AF_UNIX)
        self.id = self._choose()

    def environment(self) -> dict[str, str]:
        """This process's environment, set up for the domain."""
        kept = {key: value for key, value in os.environ.items() if key not in _FOREIGN}
        return kept | {
            "ROS_DOMAIN_ID": str(self.id),
            "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
            # ROS's own LOCALHOST range still listens on every interface, so the profile decides.
            _RANGE: "SYSTEM_DEFAULT",
            "FASTRTPS_DEFAULT_PROFILES_FILE": str(config_dir() / "loopback.xml"),
        }

    def close(self) -> None:
        self._claim.close()

    def _choose(self) -> int:
        free = (domain for domain in random.sample(DOMAINS, len(DOMAINS)) if self._take(domain))
        if (domain := next(free, None)) is None:
            raise InputError("every ROS domain that Tutee uses is taken; end some other runs")
        return domain

    def _take(self, domain: int) -> bool:
        try:
            for participant in range(_PARTICIPANTS):  # The first may have gone, and others not.
                with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                    probe.bind(("127.0.0.1", 7410 + 250 * domain + 2 * participant))
            self._claim.bind(f"\0tutee-domain-{domain}")
        except OSError:
            return False
        return True


class SharedDomain(PrivateDomain):
    """With one other machine, which has to name the same one."""

    def __init__(self, peer: str, domain: int) -> None:
        try:
            self._network, self._wanted = towards(peer, config_dir()), domain
        except ValueError as error:
            raise InputError(str(error)) from None
        super().__init__()

    def environment(self) -> dict[str, str]:
        return super().environment() | self._network

    def _choose(self) -> int:
        """A simulated robot must not join a real one. Both halves may be tried on one machine."""
        is_here = self._network["TUTEE_ADDRESS"] == self._network["TUTEE_PEER"]
        if not (self._take(self._wanted) or is_here):
            raise InputError(
                f"ROS domain {self._wanted} is in use on this machine;"
                " give both machines another with --ros-domain"
            )
        return self._wanted
