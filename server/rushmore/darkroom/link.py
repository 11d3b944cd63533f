"""HTTP to the daemon, which is part of the Linux that is not trusted."""

import httpx

from rushmore import abi
from rushmore.errors import RushmoreError

# A job of 24 megapixels takes minutes on the emulator.
_TIMEOUT = httpx.Timeout(120, connect=10, read=1800)
_LONGEST_ANSWER = abi.DARKROOM_PIECE + (1 << 20)


class Link:
    """Nothing that comes back is checked here but its size."""

    def __init__(self, url: str) -> None:
        self._url = url
        if not url.startswith(("http://", "https://")):
            raise RushmoreError(f"{url!r} is not a URL; give one such as http://10.0.0.7:8710")

    def ask(self, method: str, route: str, body: bytes = b"", number: int | None = None) -> bytes:
        """The answer, or a refusal with the device's own words."""
        url = f"{self._url.rstrip('/')}/v1/{route}" + ("" if number is None else f"?n={number}")
        answer = bytearray()
        try:
            with httpx.stream(method, url, content=body, timeout=_TIMEOUT) as response:
                for part in response.iter_raw():
                    answer += part
                    if len(answer) > _LONGEST_ANSWER:
                        raise RushmoreError(f"{self._url} answers too much; is it Darkroom?")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RushmoreError(
                f"cannot reach Darkroom at {self._url} ({error or type(error).__name__});"
                " is rushmore-darkroom running there?"
            ) from None
        if not response.is_success:
            said = "".join(filter(str.isprintable, answer[:300].decode(errors="replace")))
            raise RushmoreError(f"the device refused: {said or response.status_code}")
        return bytes(answer)

    def put(self, item: bytes, sealed: bytes) -> None:
        """In pieces."""
        for at in range(0, len(sealed), abi.DARKROOM_PIECE):
            self.ask("PUT", f"items/{item.hex()}", sealed[at : at + abi.DARKROOM_PIECE], at)

    def get(self, item: bytes, start: int, end: int) -> bytes:
        """That part of it, or less if the device has less."""
        pieces = range(start, end, abi.DARKROOM_PIECE)
        parts = (self.ask("GET", f"items/{item.hex()}", number=at) for at in pieces)
        return b"".join(parts)[: end - start]
