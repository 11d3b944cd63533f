"""The MAC that host builds of the channel use, against libsodium."""

import ctypes
import random
import struct

from nacl.bindings import crypto_shorthash_siphashx24

from rushmore_board import paths
from rushmore_board.builder import host_build

SIZES = [*range(73), *range(244, 266), 1024, *range(8184, 8193)]
OPTIONS = ["-fPIC", "-fsanitize=undefined", "-fsanitize-trap=undefined"]


def test_host_mac_equals_libsodium():
    unit = host_build.Unit(paths.ROOT / "crypto-reg-only/siphash_host.c", OPTIONS)
    siphash = ctypes.CDLL(str(host_build.build([unit], ["-shared"]))).rm_siphash128
    rng = random.Random(0)
    for size in SIZES:
        key, direction, message = rng.randbytes(16), rng.getrandbits(64), rng.randbytes(size)
        tag = ctypes.create_string_buffer(16)
        siphash(tag, key, ctypes.c_uint64(direction), message, ctypes.c_size_t(size))
        assert tag.raw == crypto_shorthash_siphashx24(struct.pack("<Q", direction) + message, key)
