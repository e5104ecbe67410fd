"""A plain USB camera as a driver would offer it, when the profile asks for one."""

from __future__ import annotations

import time
from contextlib import suppress

from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from tutee_core.errors import InputError
from tutee_core.perception.webcam import Webcam
from tutee_core.robots.profile import load_profile
from tutee_core.settings import RobotSettings
from tutee_nodes.base import TuteeNode
from tutee_nodes.convert import image_to_ros, lens_to_ros

FRAME = "camera_color_optical_frame"
RETRY_PERIOD = 1.0


class CameraNode(TuteeNode):
    def __init__(self) -> None:
        super().__init__("camera", watched=False)
        camera = load_profile(self.settings(RobotSettings).robot).camera
        self._webcam: Webcam | None = None
        self._trouble = ""
        if camera.usb:
            self._webcam, self._period = Webcam(camera.usb), 1 / camera.usb.rate
            self._webcam.open()
            self.pulse(lambda: self._trouble)
            self._images = self.create_publisher(Image, camera.color, 2)
            self._lenses = self.create_publisher(CameraInfo, camera.info, 2)

    def work(self) -> None:
        """It ends at once when the profile's camera has a driver of its own."""
        while self._webcam:
            try:
                self._stream(self._webcam)
            except InputError as error:
                self.get_logger().error(f"No more pictures: {error}")
                self._trouble = str(error)
                self._await(self._webcam)
                self._trouble = ""
                self.get_logger().warning("The camera is back.")

    def _stream(self, webcam: Webcam) -> None:
        due = time.monotonic()
        while True:
            # A picture is exposed before it arrives, so the earlier time is the nearer.
            header = Header(stamp=self.get_clock().now().to_msg(), frame_id=FRAME)
            webcam.advance()
            if time.monotonic() >= due and (picture := webcam.picture()) is not None:
                due = max(due + self._period, time.monotonic())
                image, lens = image_to_ros(picture, "bgr8"), webcam.lens
                info = lens_to_ros(lens.matrix, lens.width, lens.height)
                image.header = info.header = header
                self._lenses.publish(info)
                self._images.publish(image)

    def _await(self, webcam: Webcam) -> None:
        """There is no deadline, as perception halts the arm and says why."""
        while True:
            time.sleep(RETRY_PERIOD)
            with suppress(InputError):
                return webcam.open()
