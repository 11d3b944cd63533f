"""What the panel shows, and when."""

import numpy as np
import pytest
from model_harness import COMMONS, CSU_SA, GPR2, GPR3, VAULT
from PIL import Image

CONF, INT_CTRL, SRM_PRI2, DISP_GEN, GPR = (0x0260_0000 + n for n in (0, 0x3C, 0xA4, 0xC4, 0xE4))
DB_MODE, INT_STAT, CUR_BUF = 0x0260_0150, 0x0260_0200, 0x0260_023C
BUF_READY = (0x0260_0268, 0x0260_0270)
CH_EN, DC_CONF, CPMEM, DP_SHADOW = 0x0260_8004, 0x0265_805C, 0x0270_0000, 0x0274_0000
SRC_SCR = 0x020D_8000
DI0_GENERAL = 0x0264_0000
CSCMR2, CS2CDR, CHSCCDR, CCGR3, CCGR4 = (0x020C_4000 + n for n in (0x20, 0x2C, 0x34, 0x74, 0x78))
PLL5, PLL5_NUMERATOR, MISC2 = 0x020C_80A0, 0x020C_80B0, 0x020C_8170
BACKLIGHT_PAD, PWM4, PWM4_PULSE, GPIO1 = 0x020E_0348, 0x0208_C000, 0x0208_C00C, 0x0209_C000
# 24 MHz * (41 + 1 / 2), halved, over 7.
PLL5_ON = 1 << 19 | 1 << 13 | 41
CLOCKED = {PLL5: PLL5_ON, PLL5_NUMERATOR: 1, PLL5_NUMERATOR + 0x10: 2}
CLOCKED |= {CS2CDR: 0, CHSCCDR: 3, DI0_GENERAL: 1 << 20}
BACKLIT = {BACKLIGHT_PAD: 2, PWM4: 1 << 16 | 1, PWM4_PULSE: 1}
BG, FG = 23, 27
FG_EN, FG_ON_TOP, GLOBAL_ALPHA, COLOUR_KEY = 1, 2, 4, 8
OPAQUE_OVERLAY = FG_EN | FG_ON_TOP | GLOBAL_ALPHA
FRAME = 1_000_000_000 // 60

# Bits a pixel, the BPP code, and each of R, G, B and A as (width, offset from the top bit).
FORMATS = {
    "rgb565": (16, 3, [(5, 0), (6, 5), (5, 11), (8, 16)]),
    "rgb888": (24, 1, [(8, 0), (8, 8), (8, 16), (8, 24)]),
    "bgr888": (24, 1, [(8, 16), (8, 8), (8, 0), (8, 24)]),
    "argb8888": (32, 0, [(8, 8), (8, 16), (8, 24), (8, 0)]),
    "rgba8888": (32, 0, [(8, 0), (8, 8), (8, 16), (8, 24)]),
}


def noise(width, height, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, 4), dtype=np.uint8)


def pack(rgba, name):
    bits, _, components = FORMATS[name]
    words = np.zeros(rgba.shape[:2], "<u4")
    for n, (width, offset) in enumerate(components):
        if offset < bits:
            words |= rgba[..., n].astype("<u4") >> 8 - width << bits - width - offset
    return words[..., None].view(np.uint8)[..., : bits // 8].tobytes()


def at_565_depth(rgb):
    widths = np.array([5, 6, 5], np.uint8)
    kept = rgb >> 8 - widths << 8 - widths
    return kept | kept >> widths


class Display:
    """A lit panel with noise on the background, inside a frame's blanking."""

    def __init__(self, machine, folder):
        self.machine, self.folder = machine, folder
        self.background = noise(1280, 800)
        self.set_plane(BG, COMMONS, self.background)
        lit = {GPR2: 0x21, CH_EN: 1 << BG | 1 << FG, DC_CONF: 4 << 5, DISP_GEN: 1 << 24}
        for register, value in {**CLOCKED, **BACKLIT, **lit, CONF: 0x660}.items():
            machine.write(register, value)

    def set_plane(self, channel, address, rgba, name="argb8888", second=0, width=None):
        bits, code, components = FORMATS[name]
        height, stride = rgba.shape[0], rgba.shape[1] * bits // 8
        first = code << 107 | (width or rgba.shape[1]) - 1 << 125 | height - 1 << 138
        other = address >> 3 | second >> 3 << 29 | 7 << 85 | stride - 1 << 102
        for n, (size, offset) in enumerate(components):
            other |= size - 1 << 116 + 3 * n | offset << 128 + 5 * n
        self.machine.write_bytes(address, pack(rgba, name))
        words = first.to_bytes(32, "little") + other.to_bytes(32, "little")
        self.machine.write_bytes(CPMEM + 64 * channel, words)

    def combine(self, flags, x=0, y=0, alpha=255, key=0):
        self.machine.write_words(DP_SHADOW, flags, alpha << 24 | key, x << 16 | y)
        self.machine.write(SRM_PRI2, 1 << 3)

    def panel(self, frames=1):
        if frames:
            self.machine.wait(frames * FRAME)
        self.machine.qmp("screendump", filename=str(self.folder / "panel.ppm"))
        return np.array(Image.open(self.folder / "panel.ppm"))

    def with_overlay(self, pixels, x=0, y=0):
        expected = self.background[..., :3].copy()
        expected[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels[..., :3]
        return expected


@pytest.fixture
def display(machine, tmp_path):
    return Display(machine, tmp_path)


@pytest.mark.parametrize("name", FORMATS)
def test_both_planes_in_each_format(display, name):
    overlay = noise(64, 40, 1)
    display.set_plane(BG, COMMONS, display.background, name)
    display.set_plane(FG, VAULT, overlay, name, width=50)
    display.combine(OPAQUE_OVERLAY, x=300, y=17)
    expected = display.with_overlay(overlay[:, :50], 300, 17)
    assert np.array_equal(display.panel(), at_565_depth(expected) if name == "rgb565" else expected)


def test_the_overlay_is_clipped_at_the_edges(display):
    overlay = noise(64, 40, 1)
    display.set_plane(FG, VAULT, overlay)
    display.combine(OPAQUE_OVERLAY, x=1270, y=795)
    assert np.array_equal(display.panel(), display.with_overlay(overlay[:5, :10], 1270, 795))
    display.combine(OPAQUE_OVERLAY, x=2047, y=0)
    assert np.array_equal(display.panel(), display.background[..., :3])


def test_the_colour_key_is_compared_after_widening(display):
    overlay = np.array([[[255, 0, 255, 0], [255, 4, 255, 0]] * 2], np.uint8)
    display.set_plane(FG, VAULT, overlay, "rgb565")
    display.combine(OPAQUE_OVERLAY | COLOUR_KEY, key=0xFF00FF)
    expected = display.with_overlay(overlay)
    expected[0, [0, 2]] = display.background[0, [0, 2], :3]
    assert np.array_equal(display.panel(), expected)


@pytest.mark.parametrize("on_top", [FG_ON_TOP, 0])
@pytest.mark.parametrize("global_alpha", [GLOBAL_ALPHA, 0])
def test_alpha_belongs_to_the_plane_on_top(display, on_top, global_alpha):
    overlay = noise(64, 40, 1)
    display.set_plane(FG, VAULT, overlay)
    display.combine(FG_EN | on_top | global_alpha, alpha=100)
    under = display.background[:40, :64]
    top, bottom = (overlay, under) if on_top else (under, overlay)
    alpha = (100 if global_alpha else top[..., 3:]) / 255
    mixed = np.rint(top * alpha + bottom * (1 - alpha))
    assert np.array_equal(display.panel(), display.with_overlay(mixed))


def test_shadow_registers_wait_for_their_request(display):
    overlay = noise(8, 8, 1)
    display.set_plane(FG, VAULT, overlay)
    display.machine.write_words(DP_SHADOW, OPAQUE_OVERLAY, 255 << 24)
    assert np.array_equal(display.panel(), display.background[..., :3])
    display.machine.write(SRM_PRI2, 1 << 3)
    assert np.array_equal(display.panel(), display.with_overlay(overlay))
    assert display.machine.read(SRM_PRI2) == 0


def test_a_flip_waits_for_its_ready_bit_and_the_next_frame(display):
    machine, pictures = display.machine, (noise(8, 8, 1), noise(8, 8, 2))
    display.set_plane(FG, VAULT, pictures[0], second=VAULT + 0x1000)
    machine.write_bytes(VAULT + 0x1000, pack(pictures[1], "argb8888"))
    machine.write(DB_MODE, 1 << FG)
    display.combine(OPAQUE_OVERLAY)
    assert np.array_equal(display.panel(frames=3), display.with_overlay(pictures[0]))
    for buffer in (1, 0, 1):
        machine.write(BUF_READY[buffer], 1 << FG)
        assert np.array_equal(display.panel(frames=0), display.with_overlay(pictures[1 - buffer]))
        assert machine.read(BUF_READY[buffer]) == 1 << FG
        assert np.array_equal(display.panel(), display.with_overlay(pictures[buffer]))
        assert (machine.read(CUR_BUF), machine.read(BUF_READY[buffer])) == (buffer << FG, 0)


def test_a_ready_bit_can_be_withdrawn(display):
    machine = display.machine
    machine.write(DB_MODE, 1 << BG)
    machine.write(BUF_READY[1], 1 << BG)
    machine.write(GPR, 0xF000_0000)
    machine.write(BUF_READY[1], 1 << BG)
    machine.wait(FRAME)
    assert machine.read(CUR_BUF) == 0


def test_end_of_frame_interrupts_sixty_times_a_second(display):
    machine, count = display.machine, 0
    machine.watch_interrupts()
    machine.wait(FRAME)
    assert machine.read(INT_STAT) == 1 << BG
    assert machine.raised == set()
    machine.write(INT_STAT, 1 << BG)
    machine.write(INT_CTRL, 1 << BG)
    for _ in range(250):
        machine.wait(4_000_000)
        count += machine.raised == {38}
        machine.write(INT_STAT, 1 << BG)
    assert count == 60


@pytest.mark.parametrize(
    ("register", "value", "named"),
    [
        (GPR2, 0x20, "GPR2"),
        (GPR3, 2 << 6, "GPR3"),
        (CONF, 0x620, "DI0"),
        (CONF, 0x640, "DP"),
        (DISP_GEN, 0, "IPU_DISP_GEN"),
        (DC_CONF, 4 << 5 | 4, "DC_WR_CH_CONF_5"),
        (CH_EN, 1 << FG, "channel 23"),
        (SRC_SCR, 0x521 | 1 << 3, "DI0_GENERAL"),
        (PLL5, PLL5_ON ^ 1 << 13, "PLL5 is powered down or not enabled"),
        (PLL5, PLL5_ON | 1 << 12, "PLL5 is powered down or not enabled"),
        (PLL5, PLL5_ON | 1 << 16, "71.1 MHz"),
        (PLL5, PLL5_ON ^ 3 << 19, "71.1 MHz"),
        (PLL5, PLL5_ON + 10, "71.1 MHz"),
        (PLL5_NUMERATOR, 20, "71.1 MHz"),
        (MISC2, 1 << 30, "71.1 MHz"),
        (CSCMR2, 0, "71.1 MHz"),
        (CS2CDR, 4 << 9, "CS2CDR"),
        (CHSCCDR, 0, "CHSCCDR"),
        *((CCGR3, 0xFFFF ^ 3 << shift, "CCGR3") for shift in (0, 2, 12)),
        (DI0_GENERAL, 0, "DI0_GENERAL"),
        (BACKLIGHT_PAD, 5, "SD1_CMD"),
        (CCGR4, 0, "CCGR4"),
        (PWM4, 1, "PWMCR"),
        (PWM4_PULSE, 0, "PWMSAR"),
    ],
)
def test_a_broken_path_is_black_and_says_why(display, register, value, named):
    assert display.panel().any()
    assert display.machine.get("ipu1", "dark-reason") == ""
    display.machine.write(register, value)
    assert not display.panel().any()
    assert named in display.machine.get("ipu1", "dark-reason")


def test_no_flip_ends_without_a_pixel_clock(display):
    machine = display.machine
    machine.write(DB_MODE, 1 << BG)
    machine.write(PLL5, 0)
    machine.write(BUF_READY[1], 1 << BG)
    machine.wait(5 * FRAME)
    assert machine.read(CUR_BUF) == 0
    machine.write(PLL5, PLL5_ON)
    machine.wait(3 * FRAME)
    assert machine.read(CUR_BUF) == 1 << BG


def test_a_gpio_can_drive_the_backlight_too(display):
    display.machine.write(BACKLIGHT_PAD, 5)
    display.machine.write_words(GPIO1, 1 << 18, 1 << 18)
    assert display.panel().any()


def test_an_18_bit_link_drops_two_bits(display):
    display.machine.write(GPR2, 0x01)
    assert np.array_equal(display.panel(), display.background[..., :3] & 0xFC)


def test_a_non_secure_ipu_cannot_show_secure_memory(display):
    machine, overlay = display.machine, noise(64, 40, 1)
    machine.protect()
    display.set_plane(FG, VAULT, overlay)
    display.combine(OPAQUE_OVERLAY)
    assert np.array_equal(display.panel(), display.with_overlay(overlay))
    assert machine.denials() == {}
    machine.write(CSU_SA, 1 << 6)
    assert np.array_equal(display.panel(frames=3), display.with_overlay(overlay * 0))
    assert machine.denials() == {"tzasc-dma-reads": 3}


def test_random_parameters_do_no_harm(display):
    random = np.random.default_rng(0)
    for _ in range(10):
        for channel in (BG, FG):
            words = int.from_bytes(random.bytes(64), "little") & ~(15 << 341 | 6 << 107) | 7 << 341
            display.machine.write_bytes(CPMEM + 64 * channel, words.to_bytes(64, "little"))
        display.combine(int(random.integers(16)) | FG_EN, *random.integers(1400, size=2).tolist())
        assert display.panel().shape == (800, 1280, 3)
