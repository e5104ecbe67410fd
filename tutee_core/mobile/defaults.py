"""What the nodes' parameters default to when the robot's profile has a base."""

from __future__ import annotations

from typing import TypeVar

from tutee_core.robots.profile import load_profile
from tutee_core.settings import PerceptionSettings, Settings, VocabularySettings

MOBILE = "mobile"
"""The shipped profile, description and vocabulary."""
_DEFAULTS = {"domain": MOBILE, "vocabulary": MOBILE, "long_plan": 60}

S = TypeVar("S", bound=Settings)


def for_the_robot(settings: S) -> S:
    """Perception keeps the tabletop's vocabulary, by which it names objects."""
    if not isinstance(settings, VocabularySettings) or isinstance(settings, PerceptionSettings):
        return settings
    if not load_profile(settings.robot).base:
        return settings
    fields = type(settings).model_fields
    unset = (
        key for key in _DEFAULTS if key in fields and getattr(settings, key) == fields[key].default
    )
    return settings.model_copy(update={key: _DEFAULTS[key] for key in unset})
