"""Sealing and opening from Python. Bad input raises RushmoreError."""

import os
import time
from datetime import datetime
from pathlib import Path

import numpy as np

from rushmore import abi
from rushmore.content import file, pixels, plain_file
from rushmore.content.header import MAX_FRAME_SIZE, MAX_SIDE, Cipher, Format, Header
from rushmore.content.opened import OpenedFile
from rushmore.content.pixels import Pixels, Window
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.files import check_output
from rushmore.keyring import Role
from rushmore.names import DEFAULT_APP, DEFAULT_DEVICE
from rushmore.progress import progress

__all__ = [
    "Cipher",
    "Deployment",
    "Format",
    "RushmoreError",
    "open_sealed",
    "recipient",
    "seal_any_file",
    "seal_array",
    "seal_data",
]


def recipient(
    deployment: Deployment,
    *,
    app: str = DEFAULT_APP,
    device: str = DEFAULT_DEVICE,
    expires: datetime | None = None,
) -> file.Recipient:
    """`device` is an enrolled name, or a public key in hex. The grant may end at `expires`."""
    ends = int(expires.timestamp()) if expires else 0
    if expires and not time.time() < ends < abi.NEVER_EXPIRES:
        raise RushmoreError("a grant must expire in the future, and before the year 2106")
    return file.Recipient(deployment.signer(Role.CONTENT), deployment.device_key(device), app, ends)


def seal_array(
    frames: Pixels | list[Pixels],
    output: str | os.PathLike[str],
    to: file.Recipient | None,
    *,
    format: Format | None = None,
    cipher: Cipher = Cipher.CHACHA20_POLY1305,
    window: Window | None = None,
    fps: float = 10,
    slices: int = 1,
    readable: bool = False,
) -> bytes:
    """Seals one array, or a list of them, as they are. Returns the content key.

    Colour is uint8 of (height, width, 3); grey is uint8 or uint16 of (height, width), and its
    `window` is the type's whole range unless given. With no recipient there is no grant.
    If it is `readable`, an app that is signed to read may have its plain bytes.
    """
    frames = frames if isinstance(frames, list) else [frames]
    first = _check_frames(frames)
    if window is None or first.ndim == 3:
        window = (0, int(np.iinfo(first.dtype).max))
    form = format or pixels.natural_format(cipher, first.ndim == 3, first.dtype)
    height, width = first.shape[:2]
    stored_window = pixels.header_window(form, first.dtype, window)
    header = Header(
        cipher, form, width, height, len(frames), stored_window, slices, readable=readable
    )
    duration_us = round(1e6 / fps) if len(frames) > 1 else 0
    plain = ((pixels.encode(frame, window, form), duration_us) for frame in frames)
    return file.write(Path(output), header, plain, to)


def seal_data(
    data: bytes,
    output: str | os.PathLike[str],
    to: file.Recipient | None,
    *,
    cipher: Cipher = Cipher.CHACHA20_POLY1305,
    readable: bool = False,
) -> bytes:
    """Seals bytes for a secure service. More than one row of 2,048 is padded to whole rows."""
    if not 1 <= len(data) <= MAX_FRAME_SIZE:
        raise RushmoreError(f"sealed data is 1 to {MAX_FRAME_SIZE:,} bytes, not {len(data):,}")
    width = min(len(data), MAX_SIDE)
    header = Header(cipher, Format.DATA, width, -(-len(data) // width), readable=readable)
    return file.write(Path(output), header, [(data.ljust(header.frame_size, b"\0"), 0)], to)


def seal_any_file(
    path: str | os.PathLike[str],
    output: str | os.PathLike[str],
    to: file.Recipient | None,
    *,
    cipher: Cipher = Cipher.CHACHA20_POLY1305,
    readable: bool = False,
) -> bytes:
    """Seals a file of up to 2 GiB as it is, a stripe at a time. Returns the content key.

    It cannot be shown, and no app can read it unless it is `readable`.
    """
    check_output(Path(output), Path(path))
    with about(path), plain_file.open_ordinary(Path(path)) as opened:
        plain = plain_file.PlainFile(opened)
        header = Header.of_file(cipher, plain.size, readable=readable)
        frames = progress(plain.frames(), header.frame_count, "Sealing")
        return file.write(Path(output), header, frames, to)


def open_sealed(
    path: str | os.PathLike[str], device_secret: bytes, deployment: Deployment | None = None
) -> OpenedFile:
    """Opens a file as the device would. Checks the grant's signature if given a deployment."""
    return OpenedFile.as_device(
        Path(path), device_secret, deployment.keyring() if deployment else None
    )


def _check_frames(frames: list[Pixels]) -> Pixels:
    if len({(frame.shape, frame.dtype) for frame in frames}) != 1:
        raise RushmoreError("give at least one frame, and all of one shape and type")
    first = frames[0]
    is_grey = first.ndim == 2 and first.dtype in (np.uint8, np.uint16)
    is_colour = first.shape[2:] == (3,) and first.dtype == np.uint8
    if not (is_grey or is_colour):
        raise RushmoreError(
            f"cannot seal {first.dtype} of shape {first.shape}; give uint8 of (height, width, 3),"
            " or uint8 or uint16 of (height, width)"
        )
    return first
