"""Enough of GDB's remote protocol to stop, step and read a one-core board."""

import re
import socket
import struct
from dataclasses import dataclass

PC, CPSR = 15, 25
MODE_MASK = 0x1F
USER_MODE = 0x10


@dataclass(frozen=True)
class Registers:
    r: tuple[int, ...]
    cpsr: int

    @property
    def pc(self) -> int:
        return self.r[PC]


class Debugger:
    """Connecting stops the board."""

    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._received = b""
        self._send("qAttached")
        while self._reply().startswith("T"):
            pass
        self.numbers = self._register_numbers()

    def close(self) -> None:
        self.ask("D")
        self._socket.close()

    def _send(self, *packets: str) -> None:
        framed = (f"+${packet}#{sum(packet.encode()) % 256:02x}" for packet in packets)
        self._socket.sendall("".join(framed).encode())

    def _reply(self) -> str:
        while not (packet := re.search(rb"\$([^#]*)#..", self._received)):
            more = self._socket.recv(1 << 16)
            assert more, "the emulator has ended"
            self._received += more
        self._received = self._received[packet.end() :]
        return packet[1].decode()

    def ask(self, *packets: str) -> list[str]:
        """Only the last packet may set the board running."""
        self._send(*packets)
        replies = [self._reply() for _ in packets]
        assert all(reply and not re.fullmatch("E..", reply) for reply in replies), packets
        return replies

    def _feature(self, name: str) -> str:
        text = ""
        while True:
            (part,) = self.ask(f"qXfer:features:read:{name}:{len(text):x},7f0")
            text += part[1:]
            if part[0] == "l":
                return text

    def _register_numbers(self) -> dict[str, int]:
        numbers, number = {}, -1
        for name in re.findall(r'href="(.+?)"', self._feature("target.xml")):
            for register, rest in re.findall(r'<reg name="(.+?)"(.*?)>', self._feature(name), re.S):
                given = re.search(r'regnum="(\d+)"', rest)
                numbers[register] = number = int(given[1]) if given else number + 1
        return numbers

    def registers(self) -> Registers:
        *core, cpsr = _words(self.ask("g")[0])
        return Registers(tuple(core[:16]), cpsr)

    def read_named(self, *names: str) -> list[tuple[int, ...]]:
        return [_words(reply) for reply in self.ask(*(f"p{self.numbers[n]:x}" for n in names))]

    def set_registers(self, values: dict[int, int]) -> None:
        self.ask(*(f"P{n:x}={struct.pack('<I', value).hex()}" for n, value in values.items()))

    def read_words(self, address: int, count: int) -> tuple[int, ...]:
        return _words(self.ask(f"m{address:x},{4 * count:x}")[0])

    def write_word(self, address: int, word: int) -> None:
        self.ask(f"M{address:x},4:{struct.pack('<I', word).hex()}")

    def write_physical(self, address: int, word: int) -> None:
        write = f"M{address:x},4:{struct.pack('<I', word).hex()}"
        self.ask("Qqemu.PhyMemMode:1", write, "Qqemu.PhyMemMode:0")

    def step(self) -> Registers:
        """One instruction, with no interrupt."""
        for _ in range(10):
            before, _ = self.ask(f"p{PC:x}", "s")
            # The emulator can end a step before the instruction, if a device kicks the core.
            if (after := self.registers()).pc != _words(before)[0]:
                return after
        raise AssertionError(f"cannot step from {after.pc:#x}")

    def run_to(self, address: int, meanwhile=lambda: None) -> Registers:
        """Stops at once if the board is there already."""
        self.ask(f"Z1,{address:x},4")
        self._send("c")
        meanwhile()
        self._reply()
        self.ask(f"z1,{address:x},4")
        registers = self.registers()
        assert registers.pc == address
        return registers

    def run_to_any(self, *addresses: int) -> int:
        """Returns the first that any core reaches."""
        self.ask(*(f"Z1,{address:x},4" for address in addresses), "c")
        return self.registers().pc


def _words(text: str) -> tuple[int, ...]:
    return struct.unpack(f"<{len(text) // 8}I", bytes.fromhex(text))
