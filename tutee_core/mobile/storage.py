"""Keeps maps in memory's notes, and tells which of them the robot has started in."""

from __future__ import annotations

import base64
import logging
import time
import zlib

import numpy as np

from tutee_core import geometry
from tutee_core.errors import RequestError
from tutee_core.files import Versioned
from tutee_core.memory.protocol import Memory
from tutee_core.messages import Note, NoteKind
from tutee_core.mobile.atlas import Atlas
from tutee_core.mobile.floor import Floor
from tutee_core.mobile.sensing import Beams, Pose
from tutee_core.mobile.spotting import Surface

AGREEMENT = 0.75
"""The share of the first scan that a map has to account for."""
_log = logging.getLogger(__name__)


class _Stored(Versioned):
    frame: str
    origin: tuple[float, float]
    width: int
    cells: str
    rooms: dict[str, tuple[float, float]]
    surfaces: dict[str, tuple[tuple[float, ...], float, str]]
    spots: dict[str, tuple[float, float, float]]
    count: int


class Shelf:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._saved = memory, ""

    def open(self, frame: str, localised: bool, pose: Pose, beams: Beams) -> Atlas:
        """Without a localiser, a map holds only if the robot starts where it did before."""
        notes = self._memory.read_notes(NoteKind.MAP)
        for note in notes:
            try:
                atlas = _read(note)
            except (ValueError, zlib.error):
                _log.warning(
                    "Map %s is damaged, or from a newer Tutee. It is left out.", note.subject
                )
                continue
            floor = atlas.floor
            if floor.frame == frame and (localised or floor.agreement(pose, beams) > AGREEMENT):
                return atlas
        if notes:
            _log.warning("No stored map fits what is around the robot, so it starts a new one.")
        return Atlas(str(len(notes) + 1), Floor(pose[:2], frame=frame))

    def save(self, atlas: Atlas) -> None:
        """If it has changed. A full disk is no reason to go blind."""
        if (text := _written(atlas)) != self._saved:
            try:
                self._memory.write_notes([Note(NoteKind.MAP, atlas.key, text, time.time_ns())])
                self._saved = text
            except RequestError as error:
                _log.warning("Cannot store the map: %s.", error)


def _written(atlas: Atlas) -> str:
    floor = atlas.floor
    return _Stored(
        frame=floor.frame,
        origin=floor.origin,
        width=floor.cells.shape[1],
        cells=base64.b64encode(zlib.compress(floor.cells.tobytes())).decode(),
        rooms={id_: tuple(at.round(2)) for id_, at in atlas.rooms.items()},
        surfaces={
            id_: (geometry.flatten(one.outline.round(3)), round(one.top, 2), one.colour)
            for id_, one in atlas.furniture.items()
        },
        spots=dict(atlas.spots),
        count=atlas.count,
    ).model_dump_json()


def _read(note: Note) -> Atlas:
    stored = _Stored.model_validate_json(note.value)
    cells = np.frombuffer(zlib.decompress(base64.b64decode(stored.cells)), np.int8)
    return Atlas(
        note.subject,
        Floor(stored.origin, cells.reshape(-1, stored.width).copy(), frame=stored.frame),
        {id_: np.array(at) for id_, at in stored.rooms.items()},
        {id_: Surface(geometry.polygon(one[0]), *one[1:]) for id_, one in stored.surfaces.items()},
        {id_: Pose(*pose) for id_, pose in stored.spots.items()},
        stored.count,
    )
