"""Sealed content, read with its key. Only tests have a device's secret key."""

from pathlib import Path

from rushmore.content import pixels
from rushmore.content.file import SealedFile
from rushmore.content.grant import Grant, unwrap
from rushmore.content.pixels import Pixels
from rushmore.content.stripes import FrameCipher, duration_of
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Keyring, Role


class OpenedFile:
    """A sealed file and its key. Each frame is opened when it is asked for."""

    def __init__(self, sealed: SealedFile, key: bytes) -> None:
        self.header = sealed.header
        self.key = key
        self._sealed = sealed
        self._cipher = FrameCipher(sealed.header, key)

    @classmethod
    def as_device(
        cls, path: Path, device_secret: bytes, ring: Keyring | None, *, study: bool = False
    ) -> "OpenedFile":
        """Opens a file through its grant, whose signature is checked if there is a keyring."""
        with about(path):
            sealed = SealedFile(path, study=study)
            issued = sealed.issued_grant
            if issued is None:
                raise RushmoreError("has no grant; open it with its content key")
            if ring and not ring.signer_of(issued, Role.CONTENT):
                raise RushmoreError("has a grant that this deployment did not sign")
            if Grant.unpack(issued).content != sealed.header.digest:
                raise RushmoreError("has a grant for other content; copy or seal it again")
            return cls(sealed, unwrap(issued, device_secret))

    def plain(self, frame: int = 0) -> bytes:
        """One frame's bytes."""
        with about(self._sealed.path):
            return self._cipher.open(frame, self._sealed.sealed_frame(frame))

    def stored(self, frame: int = 0) -> Pixels:
        """One frame's pixels, as its format holds them."""
        header = self.header
        return pixels.decode(self.plain(frame), header.format, header.width, header.height)

    def on_panel(self, frame: int = 0) -> Pixels:
        """One frame's colours, as the panel shows them in the default window."""
        return pixels.on_panel(self.stored(frame), self.header.format, self.header.window)

    def duration_us(self, frame: int = 0) -> int:
        """How long a frame stays up, in microseconds. It is 0 for a still."""
        return duration_of(self._sealed.sealed_frame(frame))
