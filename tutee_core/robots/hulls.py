"""Light convex pieces in place of a URDF's collision meshes.

MuJoCo and the guard both collide a mesh by its hull, and that of a jaw on its palm fills the gap.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from tutee_core.arrays import Array
from tutee_core.errors import InputError, suggest
from tutee_core.paths import cache_dir

_FORMAT = b"1"


def slice_meshes(robot: Element, slices: Mapping[str, int]) -> None:
    """Cut the named meshes across their length. Any other becomes one piece."""
    used = set()
    for link in robot.findall("link"):
        for collision in link.findall("collision[geometry]"):
            if (mesh := collision.find("geometry/mesh")) is None:
                continue
            used.add((file := Path(mesh.attrib["filename"])).name)
            link.remove(collision)
            collision.attrib.pop("name", None)
            for piece in _pieces(file, slices.get(file.name, 1)):
                mesh.set("filename", str(piece))
                link.append(deepcopy(collision))
    for name in slices.keys() - used:
        raise InputError(
            f"the profile slices the mesh '{name}', which the URDF lacks; {suggest(name, used)}"
        )


def _pieces(file: Path, count: int) -> list[Path]:
    digest = hashlib.sha256(_FORMAT + file.read_bytes()).hexdigest()[:16]
    pieces = [cache_dir() / "hulls" / f"{digest}-{i + 1}of{count}.stl" for i in range(count)]
    if not all(piece.is_file() for piece in pieces):
        import trimesh  # Slow to import, and needed only once.

        pieces[0].parent.mkdir(parents=True, exist_ok=True)
        whole: Any = trimesh.load_mesh(file)
        directions = trimesh.creation.icosphere(3).vertices
        slabs = _slabs(whole.vertices[whole.edges_unique], count)
        for piece, points in zip(pieces, slabs, strict=True):
            outermost = points[np.unique([(points @ way).argmax() for way in directions])]
            draft = piece.with_suffix(f".{os.getpid()}")  # Several nodes start at once.
            trimesh.convex.convex_hull(outermost).export(str(draft), "stl")
            draft.replace(piece)
    return pieces


def _slabs(edges: Array, count: int) -> Iterator[Array]:
    """The ends of what is left of the edges in each slab."""
    axis = np.ptp(edges, axis=(0, 1)).argmax()
    along = edges[..., axis]
    for low, high in pairwise(np.linspace(along.min(), along.max(), count + 1)):
        ends = edges[(along.max(axis=1) >= low) & (along.min(axis=1) <= high)]
        step, at = ends[:, 1:] - ends[:, :1], ends[..., axis]
        rise = np.where(step[..., axis] == 0, 1, step[..., axis])
        yield (ends + step * ((np.clip(at, low, high) - at) / rise)[..., None]).reshape(-1, 3)
