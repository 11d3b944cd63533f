"""The Python that is generated from C headers."""

import ctypes

import pytest

from rushmore_board import BuildError
from rushmore_board.builder import bindings

HEADER = """
#include <stddef.h>
#include <stdint.h>
#define RM_BASE 0x80000000 /* a remark */
#define RM_NEXT \\
    (RM_BASE + 2 * sizeof(struct rm_pair))
#define RM_BELOW (-3)
#define RM_LAST (UINT64_MAX - 1)
#define RM_TEXT "two  " "parts"
#define RM_BYTES { 1, 0, 0xff }
#define RM_TWICE(n) (2 * (n))
#if 0
#define RM_UNUSED 1
#endif
enum rm_turn { RM_TURN_LEFT = 4, RM_TURN_LEVEL };
struct rm_pair { uint8_t small; int32_t large; char grid[2][3]; uint64_t wide; int16_t last; };
"""


class Pair(ctypes.LittleEndianStructure):
    _fields_ = (
        ("small", ctypes.c_uint8),
        ("large", ctypes.c_int32),
        ("grid", ctypes.c_char * 6),
        ("wide", ctypes.c_uint64),
        ("last", ctypes.c_int16),
    )


@pytest.fixture
def module(tmp_path):
    (tmp_path / "sample.h").write_text(HEADER)
    made = bindings.Module(str(tmp_path / "sample.py"), "A sample.", [str(tmp_path / "sample.h")])
    (tmp_path / "sample.py").write_bytes(made.text())
    return made


@pytest.fixture
def names(module):
    exec(module.text(), found := {"__name__": __name__})
    return found


def test_macros_and_enums_have_the_compilers_values(names):
    assert {name: value for name, value in names.items() if name.isupper()} == {
        "BASE": 0x80000000,
        "NEXT": 0x80000040,
        "BELOW": -3,
        "LAST": 2**64 - 2,
        "TEXT": b"two  parts",
        "BYTES": b"\1\0\xff",
    }
    assert {turn.name: turn.value for turn in names["Turn"]} == {"LEFT": 4, "LEVEL": 5}


def test_a_struct_has_its_padding_and_its_signs(names):
    fields = {"small": 200, "large": -2, "grid": b"abcdef", "wide": 2**63, "last": -1}
    packed = names["Pair"](**fields).pack()
    assert packed == bytes(Pair(**fields))
    assert vars(names["Pair"].unpack(b"xx" + packed, 2)) == fields


def test_a_changed_number_makes_a_module_stale_and_a_remark_does_not(module, tmp_path):
    (tmp_path / "sample.h").write_text(HEADER.replace("a remark", "another"))
    bindings.check([module])
    (tmp_path / "sample.h").write_text(HEADER.replace("(-3)", "(-4)"))
    with pytest.raises(BuildError, match="make format"):
        bindings.check([module])


def test_the_committed_modules_are_current():
    bindings.check()
