"""Marks for tests that need a model checker."""

import shutil

import pytest

from tutee_core.verification.spot import find_spot

needs_spot = pytest.mark.skipif(
    not find_spot(), reason="needs Spot; `tutee prepare --spot` fetches it"
)
needs_spin = pytest.mark.skipif(
    not (shutil.which("spin") and shutil.which("gcc")), reason="needs spin and gcc; Debian has both"
)
