"""Pictures from a plain camera or a video file, through OpenCV, with the distortion taken out."""

from __future__ import annotations

import math
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import cv2
import numpy as np
from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from tutee_core.errors import InputError
from tutee_core.files import Document
from tutee_core.perception.images import Colour
from tutee_core.perception.lens import Lens
from tutee_core.robots.usb import Usb


class _Numbers(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)
    data: tuple[float, ...] = ()


class _Matrix(_Numbers):
    data: Annotated[tuple[float, ...], Field(min_length=9, max_length=9)]


class _Calibration(BaseModel):
    """As ROS's camera_calibration writes it. Its other keys are for stereo pairs."""

    image_width: PositiveInt
    image_height: PositiveInt
    camera_matrix: _Matrix
    distortion_model: str = "plumb_bob"
    distortion_coefficients: _Numbers


def _read_lens(path: Path) -> Lens:
    document = Document(path, "camera calibration")
    read = document.parse(_Calibration)
    matrix = np.reshape(read.camera_matrix.data, (3, 3))
    if min(matrix[0, 0], matrix[1, 1]) <= 0:
        raise document.error(["camera_matrix"], "has no focal length")
    bent = read.distortion_model, read.distortion_coefficients.data
    lens = Lens(read.image_width, read.image_height, matrix, *bent)
    try:
        lens.straighten(np.zeros((1, 2)))
    except InputError as error:
        raise document.error(["distortion_model"], str(error)) from None
    return lens


def _lens_spanning(degrees: float, width: int, height: int) -> Lens:
    focal = math.hypot(width, height) / 2 / math.tan(math.radians(degrees) / 2)
    matrix = np.array([[focal, 0, (width - 1) / 2], [0, focal, (height - 1) / 2], [0, 0, 1]])
    return Lens(width, height, matrix)


def _straightening(lens: Lens) -> Any:
    """The maps for `cv2.remap`. The focal length stays as it is."""
    maps = (cv2.fisheye if lens.model == "equidistant" else cv2).initUndistortRectifyMap
    size, bent = (lens.width, lens.height), np.array(lens.distortion)
    return maps(lens.matrix, bent, np.eye(3), lens.matrix, size, cv2.CV_16SC2)


class Webcam:
    """Call `advance` without a pause, or the driver's queue hands out old pictures as new."""

    lens: Lens
    """Of the pictures that it gives."""

    def __init__(self, usb: Usb) -> None:
        self._usb, self._capture = usb, cv2.VideoCapture()
        self._given = _read_lens(Path(usb.calibration)) if usb.calibration else None
        bent = self._given is not None and any(self._given.distortion)
        self._maps = _straightening(self._given) if self._given and bent else None
        self._path = Path(f"/dev/video{int(usb.device)}" if usb.device.isdecimal() else usb.device)
        self._period = self._due = 0.0
        """A file has to be played at its own speed."""

    def open(self) -> None:
        path, capture, given = self._path, self._capture, self._given
        if not path.exists():
            others = ", ".join(sorted(map(str, Path("/dev").glob("video*")))) or "none"
            raise InputError(f"there is no camera at {path}. Is it plugged in? Cameras: {others}")
        if not os.access(path, os.R_OK):
            raise InputError(f"this user may not read {path}; for a camera, join the group video")
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        if path.is_file():
            capture.open(str(path.absolute()), cv2.CAP_FFMPEG)
            self._period = 1 / np.clip(capture.get(cv2.CAP_PROP_FPS), 2, 60)
        elif capture.open(str(path), cv2.CAP_V4L2):
            width, height = (given.width, given.height) if given else self._usb.size
            # Uncompressed, USB 2 carries only about ten such pictures a second.
            capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
            capture.set(cv2.CAP_PROP_FRAME_WIDTH, width)
            capture.set(cv2.CAP_PROP_FRAME_HEIGHT, height)
        worked, first = capture.read()
        if not worked:
            raise InputError(f"{path} gives no pictures: it is in use, or is no camera or video")
        height, width = first.shape[:2]
        if given and (given.width, given.height) != (width, height):
            raise InputError(
                f"{path} gives {width}x{height} pixels, and {self._usb.calibration}"
                f" is for {given.width}x{given.height}"
            )
        self.lens = (
            replace(given, distortion=())
            if given
            else _lens_spanning(self._usb.fov or 0, width, height)
        )

    def advance(self) -> None:
        """Wait for the next picture. A file starts over at its end."""
        if self._period:
            time.sleep(max(self._due - time.monotonic(), 0))
            self._due = time.monotonic() + self._period
        if self._capture.grab():
            return
        self.close()
        if not self._period:
            raise InputError(f"the camera at {self._path} has stopped. Was it unplugged?")
        self.open()

    def picture(self) -> Colour | None:
        """The one that `advance` came to, as blue, green and red. None if it is damaged."""
        worked, picture = self._capture.retrieve()
        if not worked:
            return None
        if self._maps:
            picture = cv2.remap(picture, self._maps[0], self._maps[1], cv2.INTER_LINEAR)
        return np.asarray(picture, dtype=np.uint8)

    def close(self) -> None:
        self._capture.release()
