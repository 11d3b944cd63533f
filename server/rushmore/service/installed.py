"""The extensions that `rushmore serve` runs."""

from rushmore.service.challenges.extension import CHALLENGES
from rushmore.service.confirmations import CONFIRMATIONS
from rushmore.service.items import Extension

EXTENSIONS: list[Extension] = [CHALLENGES, CONFIRMATIONS]
