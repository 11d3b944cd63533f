"""Which text a prompt may have. The device judges it again, by the same font."""

import unicodedata

from rushmore import abi, font
from rushmore.errors import RushmoreError

_EM = 2048
_SPACES = " \N{NO-BREAK SPACE}"
_ROOM = abi.CONFIRM_BOX_WIDTH * _EM // abi.CONFIRM_SMALLEST_TYPE
_LINES = abi.CONFIRM_BOX_HEIGHT // (abi.CONFIRM_SMALLEST_TYPE * 4 // 3)


def prepare(given: str) -> str:
    """The text that will be shown and signed: composed (NFC), trimmed, and with plain newlines."""
    too_long = f"the text is over the limit of {abi.CONFIRM_MAX_TEXT:,} bytes; shorten it"
    if len(given) > 4 * abi.CONFIRM_MAX_TEXT:
        raise RushmoreError(too_long)
    text = unicodedata.normalize("NFC", given.removeprefix("\ufeff"))
    text = text.replace("\r\n", "\n").strip(" \n")
    for character in dict.fromkeys(text):
        if character not in _SPACES + "\n" and (fault := _fault(character)):
            name = unicodedata.name(character, "a control character")
            raise RushmoreError(f"the text has U+{ord(character):04X} ({name}), which {fault}")
    if not text.strip():
        raise RushmoreError("the text is empty")
    if len(text.encode()) > abi.CONFIRM_MAX_TEXT:
        raise RushmoreError(too_long)
    if (count := sum(map(_lines_for, text.split("\n")))) > _LINES:
        raise RushmoreError(
            f"the text needs {count} lines, and the prompt has {_LINES}; shorten it"
        )
    return text


def _fault(character: str) -> str | None:
    if unicodedata.category(character)[0] in "CZM":
        return "could disguise it; take that out"
    if not font.has(character) or not _advance(character):
        return "the panel's font lacks; it has Latin, Greek and Cyrillic"
    return None


def _advance(text: str) -> int:
    return sum(round(font.at_size(_EM).getlength(character)) for character in text)


def _lines_for(line: str) -> int:
    count, used = 1, -_advance(" ")
    for word in line.split(" "):
        if (width := _advance(word)) > _ROOM:
            raise RushmoreError(f"the word {word[:20]!r}... is wider than the prompt; break it up")
        used += _advance(" ") + width
        if used > _ROOM:
            count, used = count + 1, width
    return count
