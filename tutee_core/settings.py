"""Each node's parameters, with their defaults and ranges. `config/tutee.yaml` describes them."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, PositiveFloat, PositiveInt

from tutee_core.errors import suggest
from tutee_core.files import Document, Section


def check_url(url: str) -> str:
    """The errors do not repeat it, as it may hold a key."""
    if not (url := url.strip()):
        return ""
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or not url.isprintable() or " " in url:
        raise ValueError("should be like http://127.0.0.1:11434/v1")
    if "@" in parts.netloc or parts.query:
        raise ValueError("should hold no password or query; a key goes in OPENAI_API_KEY")
    return url


class ModelSettings(Section):
    """For any node that asks a language model."""

    llm_url: Annotated[str, AfterValidator(check_url)] = ""
    llm_model: str = ""
    llm_timeout: Annotated[float, Field(gt=0, le=3600)] = 30.0
    llm_context: Annotated[int, Field(ge=1024)] = 4096


class Settings(Section):
    use_sim_time: bool = False


class RobotSettings(Settings):
    robot: Annotated[str, Field(min_length=1)] = "panda"


class VocabularySettings(RobotSettings):
    vocabulary: str = ""


class RuleSettings(VocabularySettings):
    """The nodes that read the rules have to agree on these."""

    domain: str = ""
    hazards: str = ""
    threshold: Annotated[float, Field(ge=0, le=1)] = 0.0


class LinkSettings(Settings):
    """For the nodes that wait on a workstation."""

    link_timeout: Annotated[float, Field(ge=0.4, le=60)] = 1.0


class RemoteSettings(Settings):
    """For the nodes that may run on one."""

    remote: bool = False


class CompressorSettings(RobotSettings):
    rate: Annotated[float, Field(ge=2, le=60)] = 10.0


class IntakeSettings(VocabularySettings):
    max_length: Annotated[int, Field(ge=20, le=10_000)] = 1000
    audio: str = ""
    audio_format: str = "S16LE 16000 1"
    speech_model: Annotated[str, Field(min_length=1)] = "openai/whisper-base"
    hri_voices: str = ""
    wake_word: str = ""
    voice: str = ""


class ParserSettings(VocabularySettings, ModelSettings, RemoteSettings):
    llm_first: bool = False


class DialogueSettings(RuleSettings, ModelSettings, LinkSettings):
    question_timeout: PositiveFloat = 120.0
    long_plan: PositiveInt = 20
    anticipate: bool = False
    veto_time: PositiveFloat = 5.0
    confirm: bool = True
    wait_timeout: PositiveFloat = 120.0


class PerceptionSettings(VocabularySettings, RemoteSettings):
    model: Annotated[str, Field(min_length=1)] = "google/siglip-base-patch16-224"
    crop_size: Annotated[int, Field(ge=64, le=512, multiple_of=16)] = 160
    int8: bool = True
    detector: Annotated[str, Field(min_length=1)] = "auto"
    masks: Annotated[str, Field(min_length=1)] = "auto"
    camera_timeout: PositiveFloat = 5.0
    silence: PositiveFloat = 1.0


class DecisionSettings(RuleSettings, LinkSettings):
    attempts: PositiveInt = 4
    planning_timeout: PositiveFloat = 20.0
    wait_timeout: PositiveFloat = 120.0


class ExecutorSettings(RuleSettings, LinkSettings):
    speed: Annotated[float, Field(gt=0, le=1)] = 0.25
    confirm: bool = True
    dry_run: bool = False
    silence: PositiveFloat = 1.0


class WatchdogSettings(RobotSettings):
    silence: PositiveFloat = 1.0
    brakes: bool = True


class MemorySettings(Settings):
    home: str = ""


class ConsoleSettings(Settings):
    console_host: Annotated[str, Field(min_length=1)] = "127.0.0.1"
    console_port: Annotated[int, Field(ge=0, le=65_535)] = 8420


class RecorderSettings(Settings):
    bag: str = ""
    picture_rate: Annotated[float, Field(gt=0, le=1000)] = 2.0


class So101Settings(Settings):
    robot: Annotated[str, Field(min_length=1)] = "so101"
    port: Annotated[str, Field(min_length=1)] = "/dev/ttyACM0"
    calibration: str = ""
    offsets: Annotated[tuple[float, ...], Field(min_length=5, max_length=5)] = (0.0,) * 5
    torque: Annotated[float, Field(ge=0.1, le=1)] = 0.7
    gripper_torque: Annotated[float, Field(ge=0.05, le=0.5)] = 0.25
    limp: bool = False
    patience: PositiveFloat = 0.2
    silence: PositiveFloat = 1.0


class WorldSettings(RobotSettings):
    scene: str = ""
    fast: bool = False
    window: bool = False


class GazeboSettings(WorldSettings):
    sdf: str = ""


class SimulatorSettings(WorldSettings):
    record: str = ""
    camera_rate: Annotated[float, Field(ge=1, le=60)] = 30.0


class HouseSettings(Settings):
    scene: str = ""
    fast: bool = False


BY_NODE: dict[str, type[Settings]] = {
    "intake": IntakeSettings,
    "parser": ParserSettings,
    "dialogue": DialogueSettings,
    "perception": PerceptionSettings,
    "decision": DecisionSettings,
    "executor": ExecutorSettings,
    "memory": MemorySettings,
    "console": ConsoleSettings,
    "watchdog": WatchdogSettings,
    "recorder": RecorderSettings,
    "compressor": CompressorSettings,
    "camera": RobotSettings,
    "so101": So101Settings,
    "simulator": SimulatorSettings,
    "gazebo": GazeboSettings,
    "apartment": HouseSettings,
    "alfworld": HouseSettings,
    "overcooked": HouseSettings,
}
_PARAMETERS = "ros__parameters"


def read_parameter_file(path: Path, shared: bool = False) -> dict[str, dict[str, object]]:
    """Check a ROS parameter file, in which ROS itself would pass over a misspelt name in silence.

    Return the values by node. A `shared` file may also hold other packages' nodes and parameters.
    """
    document = Document(path, "parameter")
    values: dict[str, dict[str, object]] = {name: {} for name in BY_NODE}

    def visit(section: object, at: tuple[str, ...]) -> None:
        if not isinstance(section, dict) or (_PARAMETERS in section and not at):
            raise document.error(at, f"expected a node's name, and under it '{_PARAMETERS}:'")
        for key, inner in section.items():
            if key != _PARAMETERS:
                visit(inner, (*at, str(key)))
            elif isinstance(inner, dict):
                collect(at[-1].rsplit("/", 1)[-1], inner, (*at, key))
            else:
                raise document.error((*at, key), "should be a mapping of names to values")

    def collect(node: str, given: dict[str, object], at: tuple[str, ...]) -> None:
        if node in BY_NODE:
            owners = {key: [node] for key in given}
        elif node in ("*", "**"):
            owners = {
                key: [n for n, s in BY_NODE.items() if key in s.model_fields] for key in given
            }
        elif shared and node.lower() not in BY_NODE:
            return
        else:
            raise document.error(at[:-1], f"unknown node '{node}'; {suggest(node, BY_NODE)}")
        known = {field for settings in BY_NODE.values() for field in settings.model_fields}
        for key, names in owners.items():
            is_miscased = key not in known and str(key).lower() in known  # ROS would ignore it.
            if is_miscased or not (names or shared):
                raise document.error((*at, key), f"unknown parameter; {suggest(str(key), known)}")
            for name in names:
                checked = document.validate(BY_NODE[name], {key: given[key]}, at)
                values[name] |= checked.model_dump(exclude_unset=True)

    visit(document.data, ())
    return values
