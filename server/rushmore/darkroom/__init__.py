"""Has pictures processed on a device whose Linux is not trusted. See docs/darkroom.md."""

from rushmore.darkroom.client import Darkroom
from rushmore.darkroom.pictures import read_picture
from rushmore.darkroom.result import Result, check_history
from rushmore.darkroom.ticket import Ticket

__all__ = ["Darkroom", "Result", "Ticket", "check_history", "read_picture"]
