"""Talk to a Tutee robot from a program. This is the only public Python package.

>>> with tutee_client.simulate(fast=True) as robot:
...     robot.command("put the red block in the bowl").status
'done'
"""

from tutee_client._results import Question, Result, Thing, TuteeError
from tutee_client._robot import Robot, join, simulate

__all__ = ["Question", "Result", "Robot", "Thing", "TuteeError", "join", "simulate"]
