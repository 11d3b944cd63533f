"""The operator's log, as lines of JSON on standard error. It is not the audit log."""

import json
import logging
import traceback
import warnings
from datetime import UTC, datetime
from pathlib import Path

from rushmore.service import audit

_LOGGER = logging.getLogger("rushmore")


def log(level: int, message: str, **fields: object) -> None:
    """Give it nothing of a patient's, and no URL's query."""
    _LOGGER.log(level, message, extra={"fields": fields})


def log_fault(message: str) -> None:
    """Call it while handling an exception that nobody expected."""
    _LOGGER.exception(message)


def configure(level: str) -> None:
    """Libraries that quote DICOM fields or URLs are silenced."""
    handler = logging.StreamHandler()
    handler.setFormatter(_AsJson())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    _LOGGER.setLevel(level.upper())
    for name in ("pydicom", "pynetdicom", "httpx", "python_multipart"):
        logging.getLogger(name).handlers = [logging.NullHandler()]
        logging.getLogger(name).propagate = False
    warnings.simplefilter("ignore")


class _AsJson(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": audit.timestamp(datetime.fromtimestamp(record.created, UTC)),
            "level": record.levelname.lower(),
            "worker": record.process,
            "message": record.getMessage().strip(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            # Its kind and its place, since its message may quote the input.
            frames = traceback.extract_tb(error.__traceback__)[-8:]
            line["error"] = type(error).__name__
            line["at"] = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames]
        return json.dumps(line)
