"""A ROS domain that nobody else uses and that does not leave this machine."""

from __future__ import annotations

import os
import random
import socket

from tutee_core.errors import InputError
from tutee_core.paths import config_dir

DOMAINS = range(30, 101)
"""Above those that people tend to pick, and below where DDS's ports meet Linux's ephemeral ones."""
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


class PrivateDomain:
    """Held until `close`, or until this process ends in any way."""

    def __init__(self) -> None:
        self._claim = socket.socket(socket.AF_UNIX)
        free = (domain for domain in random.sample(DOMAINS, len(DOMAINS)) if self._take(domain))
        if (domain := next(free, None)) is None:
            raise InputError("every ROS domain that Tutee uses is taken; end some other runs")
        self.id = domain

    def environment(self) -> dict[str, str]:
        """This process's environment, set up for the domain."""
        kept = {key: value for key, value in os.environ.items() if key not in _FOREIGN}
        return kept | {
            "ROS_DOMAIN_ID": str(self.id),
            "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
            # ROS's own LOCALHOST range still listens on every interface, so the profile decides.
            "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
            "FASTRTPS_DEFAULT_PROFILES_FILE": str(config_dir() / "loopback.xml"),
        }

    def close(self) -> None:
        self._claim.close()

    def _take(self, domain: int) -> bool:
        try:
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                probe.bind(
                    ("127.0.0.1", 7410 + 250 * domain)
                )  # A domain's first participant has this.
            self._claim.bind(f"\0tutee-domain-{domain}")
        except OSError:
            return False
        return True
