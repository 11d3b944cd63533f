"""`seal` and `preview`."""

import math
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from rushmore import abi
from rushmore.cli.admin import duration
from rushmore.cli.command import Commands, add_command
from rushmore.cli.quiet import quiet_decoders
from rushmore.content.header import MAGIC, MAX_FRAME_SIZE, MAX_SIDE, Cipher, Format
from rushmore.errors import RushmoreError, about
from rushmore.files import check_output, read_limited
from rushmore.names import DEFAULT_APP, DEFAULT_DEVICE

if TYPE_CHECKING:
    from rushmore.content.file import Recipient
    from rushmore.render.rendering import Options

_PANEL = f"{abi.PANEL_WIDTH}x{abi.PANEL_HEIGHT}"
_PICTURES = (
    "PNG, JPEG, TIFF, BMP, WebP, GIF, HEIC, AVIF, PDF, MP4, NIfTI or DICOM, or a study as a folder,"
    " a DICOMDIR or a ZIP"
)
_STUDY = "study"
_FILE_OPTIONS = ("format", "cipher", "readable")
READABLE_NOTE = "It is readable: an app that is granted it and signed with --read gets its bytes."


def register(commands: Commands) -> None:
    """Adds this module's commands to the parser."""
    parser = add_command(commands, "seal", seal)
    _add_files(parser, f"{_PICTURES}; with --format file, any file", "OUT.rsm")
    option = parser.add_argument
    option("--app", metavar="N", default=DEFAULT_APP, help="who may show it (default: %(default)s)")
    option(
        "--device",
        metavar="ID",
        default=DEFAULT_DEVICE,
        help="an enrolled device's name, or its key in hex (default: %(default)s)",
    )
    option("--expires", metavar="TIME", type=duration, help="end its grant after this, such as 30d")
    option("--for-service", action="store_true", help="seal it for `publish`, not for a device")
    add_sealing_options(parser)

    parser = add_command(commands, "preview", preview)
    _add_files(parser, _PICTURES, "OUT.png")
    parser.add_argument("--frame", metavar="N", type=int, help="counting from 0 (default: 0)")
    parser.add_argument("--full-size", action="store_true", help="do not fit it to the panel")
    parser.set_defaults(fps=None, readable=False)
    _add_rendering(parser)


def add_sealing_options(parser: ArgumentParser) -> None:
    """Adds the options that `seal` and `publish` share."""
    option = parser.add_argument
    option("--fps", metavar="N", type=_fps, help="frames a second (default: the file's, else 10)")
    option("--frame", metavar="N", type=int, help="seal only this frame, counting from 0")
    option("--readable", action="store_true", help="an app signed with --read may have its bytes")
    _add_rendering(parser)


def is_sealed(arguments: Namespace) -> bool:
    """Whether the input needs no sealing. If so, it refuses the options that would be ignored."""
    if _format(arguments) is Format.FILE or not _looks_sealed(arguments.input):
        return False
    if given := _given_options(arguments):
        raise RushmoreError(f"{arguments.input} is already sealed, so --{given[0]} cannot apply")
    return True


def _looks_sealed(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(MAGIC)) == MAGIC


def _given_options(arguments: Namespace) -> list[str]:
    """The names of the sealing options that differ from their defaults."""
    parser = ArgumentParser()
    add_sealing_options(parser)
    defaults = vars(parser.parse_args([]))
    return [name for name, default in defaults.items() if getattr(arguments, name) != default]


def _add_files(parser: ArgumentParser, inputs: str, output: str) -> None:
    parser.add_argument("input", metavar="INPUT", type=Path, help=inputs)
    parser.add_argument(
        "-o", "--output", metavar=output, type=Path, required=True, help="the file to write"
    )


def _add_rendering(parser: ArgumentParser) -> None:
    option = parser.add_argument_group("the picture").add_argument
    option("--fit", metavar="WxH", type=_size, help=f"shrink it, if need be; the panel is {_PANEL}")
    option("--caption", metavar="TEXT", help="a label, drawn under it and sealed with it")
    option(
        "--font", metavar="FILE", type=Path, help="for a caption not in Latin, Greek or Cyrillic"
    )
    option("--background", metavar="COLOUR", default="black", help="behind transparency (black)")

    # Before Python 3.13, argparse takes the value in `--window -160,240` for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")
    option = parser.add_argument_group("scans").add_argument
    option("--series", metavar="S", help="only this series of a folder, by its number or UID")
    option(
        "--window",
        metavar="LOW,HIGH",
        type=_window,
        help="the values shown as black and white, as in --window -160,240"
        " (default: the file's, else the data's range)",
    )
    option("--plane", choices=["axial", "coronal", "sagittal"], help="of NIfTI (default: axial)")
    option(
        "--orientation",
        choices=["radiological", "neurological"],
        help="of NIfTI (default: radiological, with the patient's right on the left)",
    )

    option = parser.add_argument_group("encoding").add_argument
    option(
        "--format",
        metavar="F",
        help=f"{_list(Format)}, {_STUDY} (default: the one that loses least)",
    )
    option("--cipher", metavar="C", help=f"{_list(Cipher)} (default: the first)")
    option("--dither", action="store_true", help="dither rgb565 and pairs")


def seal(arguments: Namespace) -> None:
    """Encrypt an image, an animation, a scan or any file for one app on one device.

    The grant inside the file never expires, unless you pass --expires. That goes by
    the time that the device has had from the service.

    rushmore-view and rushmore-show get a study, which has every series at full
    resolution, and the patient's details. Another app gets only pixels and timing,
    unless you pass --readable. --format file keeps every byte, up to 2 GiB, for an
    app to read if it is --readable.

    Example: rushmore seal study.zip -o scan.rsm --app rushmore-view
    """
    from datetime import UTC, datetime, timedelta

    from rushmore import api, keyring
    from rushmore.deployment import Deployment

    deployment = Deployment(arguments.deployment)
    app, device = arguments.app, arguments.device
    if not arguments.for_service:
        ends = arguments.expires and datetime.now(UTC) + timedelta(seconds=arguments.expires)
        to = api.recipient(deployment, app=app, device=device, expires=ends)
        end = f"expires at {keyring.moment(to.expires)}" if ends else "never expires"
        fate = f"Its grant, for {app} on the device {device}, {end}."
    elif arguments.expires:
        raise RushmoreError("with --for-service, give --keep to `publish` in place of --expires")
    elif (app, device) == (DEFAULT_APP, DEFAULT_DEVICE):
        from rushmore.service.folder import ServiceFolder

        to = ServiceFolder(deployment).prepare().recipient()
        fate = "Only the service can open it. Pass it to `rushmore publish`."
    else:
        raise RushmoreError("with --for-service, give --app and --device to `grant` instead")
    summary, notes = seal_for(arguments, to)
    if arguments.readable or arguments.format == _STUDY:
        notes.append(READABLE_NOTE)
    print(f"Sealed {arguments.output}: {summary}.", *notes, fate, sep="\n")


def seal_for(arguments: Namespace, to: "Recipient") -> tuple[str, list[str]]:
    """Seals the input to the output. Returns a summary, and notes for the user."""
    from rushmore import sealing

    options = _options(arguments)
    if options.format is Format.DATA:
        return _seal_data(arguments, to, options), []
    if options.format is Format.FILE:
        return _seal_any_file(arguments, to, options), []
    with quiet_decoders():
        size, form, frames, notes = sealing.seal_file(
            arguments.input, arguments.output, to, options
        )
    return f"{size} {form or _STUDY}, {frames} frame{'s' * (frames != 1)}", notes


def _seal_data(arguments: Namespace, to: "Recipient", options: "Options") -> str:
    from rushmore import api

    cipher = options.cipher or Cipher.CHACHA20_POLY1305
    with about(arguments.input):
        data = read_limited(arguments.input, MAX_FRAME_SIZE, "sealed data")
        api.seal_data(data, arguments.output, to, cipher=cipher, readable=options.readable)
    return f"{len(data):,} bytes of data"


def _seal_any_file(arguments: Namespace, to: "Recipient", options: "Options") -> str:
    from rushmore import api
    from rushmore.content.file import SealedFile

    for name in _given_options(arguments):
        if name not in _FILE_OPTIONS:
            raise RushmoreError(
                f"--{name} is for pictures, and --format file keeps a file's bytes as they are;"
                " leave one of them out"
            )
    path, cipher = arguments.input, options.cipher or Cipher.CHACHA20_POLY1305
    api.seal_any_file(path, arguments.output, to, cipher=cipher, readable=options.readable)
    if not options.readable:
        _warn("no app can read this file, and it cannot be shown; seal it with --readable")
    if _looks_sealed(path):
        _warn(f"{path} looks sealed already, and --format file has sealed it a second time")
    return f"a file of {SealedFile(arguments.output).header.file_size:,} bytes"


def _warn(message: str) -> None:
    print(f"rushmore: warning: {message}", file=sys.stderr)


def preview(arguments: Namespace) -> None:
    """Write what the panel would show, as a PNG.

    It takes the options of `seal`, and needs no deployment. A large picture is
    fitted to the panel, as rushmore-show has it. The PNG is not encrypted.

    Example: rushmore preview brain.nii.gz -o slice.png --frame 40
    """
    from rushmore import sealing

    options = _options(arguments)
    if options.format in (Format.DATA, Format.FILE):
        raise RushmoreError(f"the format `{options.format}` is never shown, so it has no preview")
    with quiet_decoders():
        size, form, frames, notes = sealing.preview(
            arguments.input, arguments.output, options, full_size=arguments.full_size
        )
    which = f", frame {arguments.frame or 0} of 0 to {frames - 1}" if frames > 1 else ""
    print(f"Wrote {arguments.output}: {size} {form}{which}.", *notes, sep="\n")


def _options(arguments: Namespace) -> "Options":
    from rushmore.render.layout import Size
    from rushmore.render.rendering import Options
    from rushmore.sources.source import Selection

    check_output(arguments.output, arguments.input)
    return Options(
        selection=Selection(arguments.series, arguments.plane, arguments.orientation),
        frame=arguments.frame,
        fit=Size(*arguments.fit) if arguments.fit else None,
        window=arguments.window,
        background=_colour(arguments.background),
        caption=arguments.caption,
        font=arguments.font,
        format=_format(arguments),
        cipher=Cipher.named(arguments.cipher) if arguments.cipher else None,
        dither=arguments.dither,
        fps=arguments.fps,
        readable=arguments.readable,
        study_only=arguments.format == _STUDY,
    )


def _format(arguments: Namespace) -> Format | None:
    return (
        Format.named(arguments.format) if arguments.format and arguments.format != _STUDY else None
    )


def _list(choices: type[Format | Cipher]) -> str:
    return ", ".join(map(str, choices))


def _colour(text: str) -> tuple[int, int, int]:
    from PIL import ImageColor

    try:
        red, green, blue = (min(value, 255) for value in ImageColor.getrgb(text)[:3])
    except ValueError:
        raise RushmoreError(f"{text!r} is not a colour; give a name, or #rrggbb") from None
    return red, green, blue


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d+)\s*[xX\u00d7,]\s*(\d+)\s*", text)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise ArgumentTypeError(f"{text!r} is not a size such as {_PANEL}, up to {MAX_SIDE} a side")
    return int(match[1]), int(match[2])


def _window(text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.split(","))
    except ValueError:
        low = high = 0
    if not -math.inf < low < high < math.inf:
        raise ArgumentTypeError(f"{text!r} is not two rising numbers, such as 0,400")
    return low, high


def _fps(text: str) -> float:
    try:
        rate = float(text)
    except ValueError:
        rate = 0
    if not 0.001 <= rate <= 1000:
        raise ArgumentTypeError(f"{text!r} is not a rate from 0.001 to 1000")
    return rate
