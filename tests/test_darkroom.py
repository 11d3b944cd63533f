"""Darkroom on the board, against Pillow and NumPy, and against a Linux that cheats."""

import dataclasses
import json
import subprocess
import time

import httpx
import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from rushmore import abi, api
from rushmore.darkroom import Darkroom, Ticket, check_history
from rushmore.darkroom.link import Link
from rushmore.errors import RushmoreError
from rushmore_board import paths

DEPLOYMENT = api.Deployment(paths.DEFAULT_DEPLOYMENT)
PORT = 8710


def noise(width: int, height: int) -> np.ndarray:
    return np.random.default_rng(width * height).integers(0, 256, (height, width, 3), np.uint8)


def expected(pixels: np.ndarray, steps: str) -> np.ndarray:
    picture = Image.fromarray(pixels)
    for step in steps.split(","):
        name, *numbers = step.replace("x", ":").split(":")
        x, y, width, height, radius = [*map(int, numbers), 16, 16, 16, 16, 16][:5]
        box = (x, y, x + width, y + height)
        if name == "blank":
            picture.paste((0, 0, 0), box)
        elif name == "blur":
            picture.paste(picture.crop(box).filter(ImageFilter.BoxBlur(radius)), box)
        elif name == "crop":
            picture = picture.crop(box)
        elif name == "resize":
            picture = picture.resize((x, y), Image.Resampling.BICUBIC)
        else:
            picture = SIMPLE[name](picture)
    return np.asarray(picture)


SIMPLE = {
    "grey": lambda picture: picture.convert("L").convert("RGB"),
    "invert": ImageOps.invert,
    "swap": lambda picture: Image.fromarray(np.asarray(picture)[..., ::-1]),
    "rotate90": lambda picture: picture.transpose(Image.Transpose.ROTATE_270),
    "rotate180": lambda picture: picture.transpose(Image.Transpose.ROTATE_180),
    "mirror": ImageOps.mirror,
}


def start_daemon(board, options: str = ""):
    return board.start(f"exec rushmore-darkroom --listen 0.0.0.0 {options}").wait_for("listening")


@pytest.fixture(scope="module")
def url(board):
    with start_daemon(board):
        yield f"http://127.0.0.1:{board.forward(PORT)}"


@pytest.fixture
def device(url):
    return Darkroom(DEPLOYMENT, "emulated", url)


@pytest.fixture
def rushmore(url, tmp_path):
    def run(command: str, *words) -> subprocess.CompletedProcess:
        via = [] if command == "history" else ["--device", "emulated", "--via", url]
        line = [paths.RUSHMORE, "darkroom", command, *words, *via]
        return subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)

    return run


def items(board) -> list[str]:
    return [name for name in board.run("ls /mnt/darkroom").text.split() if name != "modules"]


def check(device: Darkroom, pixels: np.ndarray, steps: str) -> None:
    made, wanted = device.process(pixels, steps).pixels, expected(pixels, steps)
    assert made.shape == wanted.shape
    most = np.abs(made.astype(np.int16) - wanted).max()
    assert most <= ("resize" in steps or "blur" in steps), f"{steps} is off by {most}"


@pytest.mark.parametrize("name", SIMPLE)
def test_the_papers_transforms_are_exact(device, name):
    for size in ((1, 1), (7, 9), (128, 128), (263, 131)):
        check(device, noise(*size), name)


@pytest.mark.parametrize(
    "steps",
    [
        *("resize:100x77", "resize:611x402", "resize:300x50", "resize:1x1", "resize:9x1300"),
        *("crop:0:0:300:200", "crop:299:199:1:1", "crop:127:3:130:190"),
        *("blank:0:0:300:200", "blank:31:127:99:2"),
        *("blur:0:0:300:200", "blur:100:20:150:170:1", "blur:290:0:10:3:255"),
        "crop:5:7:280:190,rotate90,blank:3:4:50:60,swap,mirror,rotate180,invert,grey",
    ],
)
def test_the_others_agree_with_pillow(device, steps):
    check(device, noise(300, 200), steps)


@pytest.mark.parametrize(
    "steps", ["rotate90,mirror,blank:900:1000:200:100", "blur:900:800:500:300:40,resize:500x90"]
)
def test_no_seam_shows_where_a_large_picture_is_cut_into_pieces(device, steps):
    check(device, noise(1500, 1100), steps)


@pytest.mark.long
def test_24_megapixels_take_no_more_secure_memory_than_two(board, device):
    def pages() -> int:
        return int(board.run("rushmore-status | grep shield_pages").text.split()[1])

    check(device, noise(1500, 1400), "rotate90,resize:200x200")
    before, large = pages(), noise(6000, 4000)
    check(device, large, "grey,rotate90,mirror")
    check(device, large, "resize:1200x800")
    print(f"secure pages in use: {before}, and then {pages()}")
    assert pages() - before < (8 << 20) // 4096


def test_the_command_writes_a_picture_and_a_history_that_can_be_checked(board, rushmore, tmp_path):
    photo, steps = Image.fromarray(noise(320, 200)), "grey,rotate90,mirror"
    sideways = photo.getexif()
    sideways[0x0112] = 6
    photo.save(tmp_path / "photo.jpg", exif=sideways)
    done = rushmore("process", "photo.jpg", "--chain", steps, "-o", "out.png")
    assert done.returncode == 0, done.stderr
    upright = np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "photo.jpg")))
    assert np.array_equal(Image.open(tmp_path / "out.png"), expected(upright, steps))
    assert items(board) == []

    told = rushmore("history", "out.png", "--input", "photo.jpg").stdout
    loaded = {
        line.split()[0]: line.split()[2]
        for line in board.run("rushmore-device modules").text.splitlines()
    }
    assert [line.split()[1:] for line in told.splitlines()[2:]] == [
        [name, size, loaded[f"tf-{name}"]]
        for name, size in (("grey", "200x320"), ("rotate90", "320x200"), ("mirror", "320x200"))
    ]
    assert "was not made from" in rushmore("history", "out.png", "--input", "out.png").stderr
    photo.save(tmp_path / "out.png")
    assert "has changed since" in rushmore("history", "out.png").stderr


def test_an_item_stays_is_processed_again_and_is_shown(board, rushmore, tmp_path):
    pixels = noise(900, 1000)
    Image.fromarray(pixels).save(tmp_path / "scan.png")
    for words in (
        ("process", "scan.png", "--chain", "invert", "--keep", "scan.ticket"),
        ("process", "scan.ticket", "--chain", "crop:1:2:30:40", "-o", "part.png"),
        ("show", "scan.ticket", "--seconds", "600"),
    ):
        done = rushmore(*words)
        assert done.returncode == 0, done.stderr
    assert check_history(DEPLOYMENT, tmp_path / "part.png").chain == ["invert", "crop:1:2:30:40"]
    assert (tmp_path / "scan.ticket").stat().st_mode & 0o777 == 0o600
    panel, fitted = board.screenshot(), expected(pixels, "invert,resize:720x800")
    assert panel.getbbox() == (280, 0, 1000, 800)
    assert np.abs(np.asarray(panel)[:, 280:1000].astype(int) - fitted).max() <= 1
    rows = [picture[400, 200:216].tobytes() for picture in (pixels, ~pixels, fitted)]
    assert not board.search_ram(*rows)

    Image.fromarray(noise(20, 20)).save(tmp_path / "small.png")
    assert rushmore("show", "small.png", "--seconds", "1").returncode == 0
    deadline = time.monotonic() + 60
    while board.screenshot().getbbox():
        assert time.monotonic() < deadline
    assert "only key" in rushmore("upload", "scan.png", "-o", "scan.ticket").stderr
    assert rushmore("delete", "scan.ticket").returncode == 0 and items(board) == []
    assert "does not have that item" in rushmore("show", "scan.ticket").stderr


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ("grey,crop:0:0:65:10", "step 2: its arguments do not suit"),
        ("blank:-1:0:5:5", "step 1: its arguments do not suit"),
        ("resize:6000x5000", "step 1: it would make more than 24 megapixels"),
        ("resize:2000x2000,resize:1x1", "shrink it in two jobs"),
        ("sepia", "no transform 'sepia'; it has blank, blur, crop"),
        ("resize:800", "resize takes WIDTHxHEIGHT"),
        ("grey,,mirror", "'' is not a step"),
        (",".join(["grey"] * 17), "up to 16 steps"),
        ("ab" * 32, "step 1: it failed: no such service"),
    ],
)
def test_a_bad_chain_is_refused_with_its_cause(board, device, steps, cause):
    with pytest.raises(RushmoreError, match=cause):
        device.process(noise(64, 64), steps)
    assert items(board) == []


def test_past_the_limit_is_refused_at_once_by_the_client_and_by_the_device(
    device, url, rushmore, tmp_path
):
    Image.new("L", (6000, 4200)).save(tmp_path / "huge.png")
    assert (
        "up to 24 megapixels"
        in rushmore("process", "huge.png", "--chain", "grey", "-o", "o.png").stderr
    )
    item = device.upload(noise(8, 8))
    device.delete(item)
    huge = dataclasses.replace(
        item.item, header=dataclasses.replace(item.item.header, width=1 << 30)
    )
    Link(url).put(huge.id, huge.header.pack())
    with pytest.raises(RushmoreError, match="the item was changed"):
        device.apply(Ticket(huge), "grey")
    device.delete(Ticket(huge))


def test_a_history_ends_at_64_steps(device):
    tickets = [device.upload(noise(8, 8))]
    for _ in range(4):
        tickets.append(device.apply(tickets[-1], ",".join(["mirror"] * 16)))
    assert device.download(tickets[-1]).chain == ["mirror"] * 64
    with pytest.raises(RushmoreError, match="at most 64 steps"):
        device.apply(tickets[-1], "grey")
    for ticket in tickets:
        device.delete(ticket)


def test_transforms_are_unloaded_and_loaded_by_signed_request(board, device, url, rushmore):
    swap = next(head for head in device.transforms() if head.name == "tf-swap")
    unsigned = abi.Unload(magic=abi.UNLOAD_MAGIC, version=1, name=b"tf-swap", hash=swap.hash).pack()
    assert "only a signed request" in httpx.post(f"{url}/v1/unload", content=unsigned).text
    faces = abi.Unload(name=b"faces-labels").pack()
    assert httpx.post(f"{url}/v1/unload", content=faces).is_error
    assert httpx.post(
        f"{url}/v1/load", content=(paths.GUEST / "faces-labels.rmm").read_bytes()
    ).is_error
    assert rushmore("unload", "swap").returncode == 0
    assert "tf-swap" not in board.run("rushmore-device modules").text
    assert "swap" not in rushmore("transforms").stdout
    assert rushmore("load", paths.GUEST / "tf-swap.rmm").returncode == 0
    check(device, noise(9, 9), "swap")


def test_the_daemon_keeps_to_its_folder_and_its_quota(board, url):
    for name in ("..%2f..%2finit", "draft", "A" * 64, ""):
        assert httpx.get(f"{url}/v1/items/{name}").status_code == 404
        assert httpx.put(f"{url}/v1/items/{name}", content=b"x").status_code == 404
    with start_daemon(board, "--port 8711 --folder /tmp/small --quota 1"):
        small = Darkroom(DEPLOYMENT, "emulated", f"http://127.0.0.1:{board.forward(8711)}")
        for size in ((700, 700), (500, 500)):
            with pytest.raises(RushmoreError, match="keeps at most 1 MiB"):
                small.process(noise(*size), "grey")
        assert board.run("ls /tmp/small").text == ""


class Cheat:
    """Linux, between the client and the module. `change` gets each exchange, and makes it."""

    def __init__(self, monkeypatch, change) -> None:
        honest = Link.ask
        monkeypatch.setattr(
            Link,
            "ask",
            lambda link, method, route, body=b"", number=None: change(
                method,
                route,
                body,
                lambda route=route, body=body: honest(link, method, route, body, number),
            ),
        )


def flipped(data: bytes, at: int) -> bytes:
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    ("method", "at", "cause"),
    [
        ("PUT", 30, "item was changed"),
        ("PUT", 100, "another device"),
        ("PUT", 200, "item was changed"),
        ("PUT", -1, "item was changed"),
        ("POST", 200, "request was changed"),
        ("GET", 30, "result was changed"),
        ("GET", 200, "result was changed"),
    ],
)
def test_linux_cannot_change_an_item_a_request_or_a_result(device, monkeypatch, method, at, cause):
    def change(asked, route, body, send):
        if asked != method or not route.startswith("items"):
            return send()
        return flipped(send(), at) if method == "GET" else send(body=flipped(body, at % len(body)))

    Cheat(monkeypatch, change)
    with pytest.raises(RushmoreError, match=cause):
        device.process(noise(40, 40), "grey")


@pytest.mark.parametrize(
    "instead",
    [
        "grey,mirror",
        "rotate90,grey,mirror",
        "grey,rotate180,mirror",
        "grey,rotate90,rotate90,mirror",
    ],
    ids=["skip", "reorder", "swap", "repeat"],
)
def test_linux_cannot_skip_reorder_swap_or_repeat_a_step(device, monkeypatch, instead):
    """It has seen the other chain asked for, so it has a true request and a true result."""
    source, seen = device.upload(noise(30, 20)), []
    with monkeypatch.context() as patch:
        Cheat(patch, lambda method, _, body, send: seen.append(body) or send())
        other = device.apply(source, instead)
    request = max(seen, key=len)
    for answer in (lambda send: send(body=request), lambda _: other.item.id):
        with monkeypatch.context() as patch:
            Cheat(
                patch, lambda m, _, __, send, answer=answer: answer(send) if m == "POST" else send()
            )
            with pytest.raises(RushmoreError, match="of another job"):
                device.apply(source, "grey,rotate90,mirror")


def test_linux_cannot_pass_off_its_own_keys_or_one_transform_as_another(device, url, monkeypatch):
    def rename(_, route, __, send):
        return send().replace(b"tf-blank", b"tf-other").replace(b"tf-crop\0", b"tf-blank")

    with monkeypatch.context() as patch:
        Cheat(patch, rename)
        with pytest.raises(RushmoreError, match="no transform 'blank'"):
            device.process(noise(9, 9), "blank:0:0:9:9")
    Cheat(
        monkeypatch,
        lambda _, route, __, send: flipped(send(), 180) if route == "identity" else send(),
    )
    with pytest.raises(RushmoreError, match="not Darkroom on emulated"):
        Darkroom(DEPLOYMENT, "emulated", url).upload(noise(9, 9))


def test_only_the_deployment_can_have_an_item_shown(board, device, url):
    item = device.upload(noise(50, 50)).item
    request = abi.DarkroomRequest(
        magic=abi.DARKROOM_REQUEST_MAGIC, version=1, action=abi.DarkroomAction.SHOW, item=item.id
    )
    with pytest.raises(RushmoreError, match="only this device's deployment"):
        Link(url).ask("POST", f"items/{item.id.hex()}", item.seal_request(request.pack()), 60)
    assert board.screenshot().getbbox() is None


def test_neither_a_client_nor_its_files_can_rewrite_a_history(device, url, tmp_path):
    made = device.apply(device.upload(noise(9, 9)), "blank:0:0:5:5,grey")
    device.download(made).save(tmp_path / "out.png")
    record = json.loads((tmp_path / "out.png.history").read_text())
    signed = bytes.fromhex(record["history"])
    for at in range(0, len(signed), 23):
        (tmp_path / "out.png.history").write_text(
            json.dumps(record | {"history": flipped(signed, at).hex()})
        )
        with pytest.raises(RushmoreError, match="not the one that the device signed"):
            check_history(DEPLOYMENT, tmp_path / "out.png")

    item, link = made.item, Link(url)
    sealed = link.get(item.id, 0, item.history_offset)
    forged = flipped(signed, abi.DarkroomHistory.SIZE + 40).ljust(abi.DARKROOM_HISTORY_SIZE, b"\0")
    device.delete(made)
    link.put(item.id, sealed + item._cipher().encrypt(bytes(8) + b"\1\0\0\0", forged, None))
    with pytest.raises(RushmoreError, match="the item was changed"):
        device.apply(made, "mirror")
