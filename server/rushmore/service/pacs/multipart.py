"""Splits DICOMweb's multipart/related bodies as they come, in memory."""

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from rushmore.errors import RushmoreError
from rushmore.service.pacs import intake


class Parts:
    """Holds at most one unfinished instance."""

    def __init__(self, content_type: str) -> None:
        kind, options = parse_options_header(content_type)
        inner = options.get(b"type", b"application/dicom").lower()
        if (
            kind != b"multipart/related"
            or inner != b"application/dicom"
            or b"boundary" not in options
        ):
            raise RushmoreError('the body must be multipart/related; type="application/dicom"')
        self._part, self._whole, self._has_ended = bytearray(), list[bytes](), False
        try:
            self._parser = MultipartParser(
                options[b"boundary"],
                {"on_part_data": self._add, "on_part_end": self._end_part, "on_end": self._end},
            )
        except FormParserError:
            raise RushmoreError("the multipart boundary is too long") from None

    def feed(self, chunk: bytes) -> list[bytes]:
        """The parts that this chunk has finished."""
        try:
            self._parser.write(chunk)
        except FormParserError:
            raise RushmoreError("the multipart body is damaged") from None
        whole, self._whole = self._whole, []
        return whole

    def finish(self) -> None:
        """Refuses a body that stopped early."""
        if not self._has_ended:
            raise RushmoreError("the multipart body is cut short")

    def _add(self, data: bytes, start: int, end: int) -> None:
        self._part += data[start:end]
        if len(self._part) > intake.MAX_INSTANCE_SIZE:
            raise intake.too_large()

    def _end_part(self) -> None:
        self._whole.append(bytes(self._part))
        self._part.clear()

    def _end(self) -> None:
        self._has_ended = True
