"""The printed ChArUco board: how to print it, and where it is in a picture."""

from __future__ import annotations

import io
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from tutee_core.arrays import Array
from tutee_core.cell.storage import create
from tutee_core.errors import InputError
from tutee_core.perception.images import Colour

COLUMNS, ROWS = 7, 5
WIDTH = 0.21
"""Metres across the squares, when printed at true scale. It fits on A4 and on Letter."""
PAGE, DOTS = (0.297, 0.21), 10_000
"""Metres, and dots to the metre."""
Ids = NDArray[np.intp]


@cache
def _board() -> cv2.aruco.CharucoBoard:
    """One unit wide. Codes of 4x4 bits can be read from furthest away."""
    codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50)
    return cv2.aruco.CharucoBoard((COLUMNS, ROWS), 1 / COLUMNS, 0.72 / COLUMNS, codes)


def corners(width: float) -> Array:
    """The inner corners by id, about the board's middle: x right, y down, z into the paper."""
    points = np.array(_board().getChessboardCorners(), dtype=float).reshape(-1, 3)
    return np.asarray((points - points.mean(axis=0)) * width)


def find_corners(colour: Colour) -> tuple[Ids, Array]:
    """The ids of the corners that show, and their pixels."""
    grey = cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)
    pixels, ids, *_ = cv2.aruco.CharucoDetector(_board()).detectBoard(grey)
    if ids is None or not len(ids):
        return np.empty(0, np.intp), np.empty((0, 2))
    return np.ravel(ids).astype(np.intp), np.reshape(pixels, (-1, 2)).astype(float)


def page() -> Image.Image:
    """A4 on its side, with the board in the middle."""
    sheet = Image.new("L", (round(PAGE[0] * DOTS), round(PAGE[1] * DOTS)), 255)
    size = round(WIDTH * DOTS), round(WIDTH * DOTS * ROWS / COLUMNS)
    left, top = (sheet.width - size[0]) // 2, (sheet.height - size[1]) // 2
    sheet.paste(Image.fromarray(_board().generateImage(size)), (left, top))
    caption = f"Tutee marker. Print at 100%: the squares must span {1000 * WIDTH:g} mm."
    ImageDraw.Draw(sheet).text((left, top + size[1] + 130), caption, 0, ImageFont.load_default(44))
    return sheet


def write_marker(path: Path) -> None:
    if (kind := path.suffix.lower()) not in (".pdf", ".png"):
        raise InputError(f"the marker is written as .pdf or .png, and {path} is neither")
    content, dpi = io.BytesIO(), DOTS * 0.0254
    page().convert("1", dither=Image.Dither.NONE).save(content, kind[1:], dpi=(dpi, dpi))
    create(path, content.getvalue())
