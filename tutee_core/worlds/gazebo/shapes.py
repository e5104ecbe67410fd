"""The geoms that props and URDF links are made of, as SDF collisions and visuals."""

from __future__ import annotations

import hashlib
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import numpy as np
from scipy.spatial.transform import Rotation

from tutee_core.arrays import Array
from tutee_core.worlds.props import Geom

_CLEARANCE = 0.002
_SMOOTH = 0.8
"""The cosine of the angle past which an edge is drawn sharp."""


def add(parent: Element, path: str, value: Any = None, **attributes: str) -> Element:
    """Add the last element of a path such as `a/b/c`, and those above it that are missing."""
    *above, tag = path.split("/")
    for name in above:
        found = parent.find(name)
        parent = SubElement(parent, name) if found is None else found
    element = SubElement(parent, tag, attributes)
    if value is not None:
        element.text = " ".join(map(str, np.ravel(value)))
    return element


def pose_of(geom: Geom) -> Array:
    """SDF's six numbers."""
    turn = Rotation.from_quat(geom.get("quat", (1, 0, 0, 0)), scalar_first=True)
    return np.r_[geom.get("pos", (0, 0, 0)), turn.as_euler("xyz", suppress_warnings=True)]


def add_collision(link: Element, geom: Geom, folder: Path, friction: float = 1.0) -> None:
    collision = _add_shape(link, "collision", geom, folder)
    for direction in ("mu", "mu2"):
        add(collision, f"surface/friction/ode/{direction}", friction)


def add_visual(link: Element, geom: Geom, folder: Path) -> None:
    visual = _add_shape(link, "visual", geom, folder)
    # Ogre takes linear colours, and paints are given as they look on a screen.
    paint = (*np.power(geom["rgba"][:3], 2.2), 1)
    for light in ("ambient", "diffuse"):
        add(visual, f"material/{light}", paint)


def _add_shape(link: Element, tag: str, geom: Geom, folder: Path) -> Element:
    shape, size = add(link, tag, name=f"{tag}{len(link)}"), np.array(geom.get("size", ()))
    if "fromto" in geom:
        start, end = np.reshape(geom["fromto"], (2, 3))
        turn = Rotation.align_vectors([end - start], [(0, 0, 1)])[0]
        geom = geom | {"pos": (start + end) / 2, "quat": turn.as_quat(scalar_first=True)}
        size = np.r_[size, np.linalg.norm(end - start) / 2]
    add(shape, "pose", pose_of(geom))
    match kind := geom.get("type", "mesh"):
        case "mesh":
            add(shape, "geometry/mesh/uri", geom.get("file") or str(_save(geom, folder)))
            add(shape, "geometry/mesh/scale", geom.get("scale", (1, 1, 1)))
        case "box":
            add(shape, "geometry/box/size", 2 * size)
        case "ellipsoid":
            add(shape, "geometry/ellipsoid/radii", size)
        case _:
            add(shape, f"geometry/{kind}/radius", size[0])
            if kind != "sphere":
                add(shape, f"geometry/{kind}/length", 2 * size[1])
    return shape


def off_the_table(geom: Geom) -> Geom:
    """A vessel's wall, raised so that only the floor touches. Each contact slows the solver."""
    box = _as_box(geom) if "vertex" in geom else geom
    if box["type"] != "box":
        return box
    turn = Rotation.from_quat(box.get("quat", (1, 0, 0, 0)), scalar_first=True).as_matrix()
    x, y, z = box["pos"]
    return box | {"pos": (x, y, max(z, np.abs(turn[2]) @ box["size"] + _CLEARANCE))}


def _as_box(geom: Geom) -> Geom:
    """A wall's stave as a box, since DART's contacts between meshes are slow and unsteady."""
    corners = np.reshape(geom["vertex"], (2, 2, 2, 3))  # By height, by depth and by side.
    up, across = ((corners.take(1, a) - corners.take(0, a)).mean(axis=(0, 1)) for a in (0, 2))
    inward = (corners[:, 1] - corners[:, 0]).mean(axis=(0, 1))
    axes = np.array([across, np.cross(up, across), up])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    size = np.abs([across @ axes[0], inward @ axes[1], up @ axes[2]]) / 2
    turn = Rotation.from_matrix(axes.T).as_quat(scalar_first=True)
    return {"type": "box", "size": size, "pos": corners.mean(axis=(0, 1, 2)), "quat": turn}


def _save(geom: Geom, folder: Path) -> Path:
    """As an OBJ file. Gazebo lights a mesh only by the normals that it comes with."""
    vertices, faces = np.array(geom["vertex"], dtype=float), np.array(geom["face"])
    file = folder / f"{hashlib.sha256(vertices.tobytes()).hexdigest()[:16]}.obj"
    if file.exists():
        return file
    a, b, c = vertices[faces].transpose(1, 0, 2)
    flat, rounded = np.cross(b - a, c - a)[:, None], np.zeros_like(vertices)
    np.add.at(rounded, faces, flat)
    flat, rounded = _unit(flat), _unit(rounded)[faces]
    normals = np.where((flat * rounded).sum(axis=2, keepdims=True) > _SMOOTH, rounded, flat)
    corners = np.stack([faces.ravel(), np.arange(faces.size)], axis=1).reshape(-1, 6)
    with file.open("w") as text:
        np.savetxt(text, vertices, "v %.6f %.6f %.6f")
        np.savetxt(text, normals.reshape(-1, 3), "vn %.4f %.4f %.4f")
        np.savetxt(text, corners + 1, "f %d//%d %d//%d %d//%d")
    return file


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-18)
