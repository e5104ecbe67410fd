"""The mark for tests that need Gazebo, and where their worlds are."""

from pathlib import Path

import pytest

from tutee_core.worlds.gazebo.install import find_gazebo

WORLDS = Path(__file__).with_name("worlds")
GAZEBO = find_gazebo()
needs_gazebo = pytest.mark.skipif(
    not GAZEBO, reason="needs Gazebo; `tutee prepare --world gazebo` fetches it"
)
