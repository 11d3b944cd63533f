"""The extensions that `rushmore serve` runs."""

from rushmore.service.items import Extension

EXTENSIONS: list[Extension] = []
