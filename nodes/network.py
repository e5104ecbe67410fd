"""The environment in which two machines hear each other, and nobody else is looked for.

`ros2 launch` may import this outside the virtual environment, so it uses only the standard library.
"""

import socket
from pathlib import Path

_DISCOVERY_PORT = 7400


def towards(peer: str, config: Path) -> dict[str, str]:
    """For Fast DDS, with the profile in that folder. A peer that has no route is a `ValueError`."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((peer, _DISCOVERY_PORT))  # This sends nothing, but picks the interface.
            own, other = probe.getsockname()[0], probe.getpeername()[0]
    except (socket.gaierror, UnicodeError):
        raise ValueError(f"the peer '{peer}' is not an IPv4 address or a known host name") from None
    except OSError as error:
        raise ValueError(f"this machine has no way to the peer {peer}: {error.strerror}") from None
    return {
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(config / "link.xml"),
        "TUTEE_ADDRESS": own,
        "TUTEE_PEER": other,
    }
