"""Each part boots what it needs and yields rows of the table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rushmore.api import Cipher, Format

from .rig import Rig, booted

SMALL, FULL = (400, 400), (1280, 800)
FPS = 30
PLAY_SECONDS = 2


@dataclass(frozen=True)
class Row:
    work: str
    measured: int
    baseline: int | None = None
    """If there is one, the figure is the ratio to it."""
    at_most: float | None = None

    @property
    def figure(self) -> float:
        return self.measured / self.baseline if self.baseline else self.measured

    @property
    def missed(self) -> bool:
        return self.at_most is not None and self.figure > self.at_most


def _frame(rig: Rig, name: str, cores: int = 1) -> dict[str, int]:
    return rig.run(f"./bench-display {name} frame {cores}")


def _openssl(rig: Rig, size: tuple[int, int]) -> int:
    return rig.run(f"./bench-plain openssl {2 * size[0] * size[1]}")["frame"]


def frames(mode: str) -> Iterator[Row]:
    with booted(mode) as rig:
        small, full = _openssl(rig, SMALL), _openssl(rig, FULL)
        for size, openssl, bound in [(FULL, full, 1.12), (SMALL, small, 1.15)]:
            ours = _frame(rig, rig.seal(size, Format.RGB565))
            work = f"RGB565 frame, {size[0]}x{size[1]}"
            yield Row(f"{work}, against OpenSSL", ours["frame"], openssl, bound)
            yield Row(f"{work}, with its file read", ours["frame_with_read"], openssl)
        grey = _frame(rig, rig.seal(FULL, Format.GREY8))["frame"]
        yield Row("8-bit grey frame, 1280x800, against OpenSSL", grey, full, 0.70)
        key_image = _frame(rig, rig.seal(SMALL, Format.PAIRS, Cipher.VISUAL))["frame"]
        yield Row("VC key image, 400x400, against our ChaCha20", key_image, ours["frame"], 0.10)
        yield from _other_kinds(rig, small)
        yield Row("Opening content", ours["open"])
    if mode != "unauthenticated":
        with booted("unauthenticated") as rig:
            bare = _frame(rig, rig.seal(SMALL, Format.RGB565))["frame"]
        yield Row("RGB565 frame, 400x400, against unauthenticated", ours["frame"], bare, 1.003)


def _other_kinds(rig: Rig, openssl: int) -> Iterator[Row]:
    for form, cipher in [
        (Format.RGB888, Cipher.CHACHA20_POLY1305),
        (Format.GREY16, Cipher.CHACHA20_POLY1305),
        (Format.RGB565, Cipher.AES_256_GCM),
        (Format.RGB565, Cipher.AES_256_CCM),
    ]:
        measured = _frame(rig, rig.seal(SMALL, form, cipher))["frame"]
        yield Row(f"{form} frame in {cipher}, 400x400, against OpenSSL", measured, openssl)


def cores(mode: str) -> Iterator[Row]:
    with booted(mode) as rig:
        openssl = _openssl(rig, FULL)
    with booted(mode, cores=4, counting=True) as rig:
        _frame(rig, rig.seal(FULL, Format.RGB565), cores=4)
        busiest = max(rig.window().cores)
    yield Row("1280x800 frame on four cores: the busiest, against OpenSSL", busiest, openssl, 0.32)


def interrupts(mode: str) -> Iterator[Row]:
    with booted(mode, counting=True) as rig:
        for cipher in (Cipher.CHACHA20_POLY1305, Cipher.AES_256_GCM, Cipher.AES_256_CCM):
            size = FULL if cipher is Cipher.CHACHA20_POLY1305 else SMALL
            rig.run(f"./bench-display {rig.seal(size, Format.RGB565, cipher)} calls")
            yield Row(f"Interrupts held off, {cipher}", rig.window().longest_masked, None, 50_000)


def _rate(work: str, played: dict[str, int], animations: int) -> Iterator[Row]:
    due = animations * FPS * PLAY_SECONDS
    yield Row(f"{work}: frames off 30 FPS", abs(due - played["shown"]), due, 0.02)
    yield Row(f"{work}: frames dropped", played["dropped"])


def animations(mode: str) -> Iterator[Row]:
    with booted(mode, counting=True) as rig:
        name = rig.seal(SMALL, Format.RGB565)
        costs = []
        for count in (1, 5):
            played = rig.run(f"./bench-display {name} play {count} {PLAY_SECONDS}")
            costs.append(rig.window().cores[0] * count // played["shown"])
    yield Row("Five 400x400 animations, against one", costs[1], costs[0], 5.25)
    yield from _rate("Five 400x400 animations", played, 5)
    with booted(mode) as rig:
        played = rig.run(f"./bench-display {rig.seal(FULL, Format.RGB565)} play 1 {PLAY_SECONDS}")
    yield from _rate("One 1280x800 animation", played, 1)


def other_work(mode: str) -> Iterator[Row]:
    work = "& sleep 0.5; ./bench-plain work && wait $!"
    with booted(mode) as rig:
        name = rig.seal(SMALL, Format.RGB565)
        ours = rig.run(f"./bench-display {name} play 1 {PLAY_SECONDS} {work}")
        plain = rig.run(f"./bench-plain play {name} {name}.key {PLAY_SECONDS} {work}")
    title = "Other work beside a 400x400 animation"
    yield Row(f"{title}, against a plain player", ours["work"], plain["work"], 1.05)
    yield from _rate(title, ours, 1)


PARTS: dict[str, Callable[[str], Iterator[Row]]] = {
    "frames": frames,
    "cores": cores,
    "interrupts": interrupts,
    "animations": animations,
    "other-work": other_work,
}
