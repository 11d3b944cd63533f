"""The flash, and U-Boot's signature for the boot ROM, made with NXP's own tools."""

import datetime
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from image_support import make_image, new_deployment, overwrite

from rushmore_board import BoardError, unpacked
from rushmore_board.bootfiles import card, flash
from rushmore_board.bootfiles.boot_rom import Loader
from rushmore_board.common.variant import Variant
from rushmore_board.runner import launch

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def image(tmp_path_factory) -> Path:
    launch.prepare(Variant())
    folder = tmp_path_factory.mktemp("image")
    return make_image(folder / "out", new_deployment(folder / "keys"))


@pytest.fixture(scope="module", autouse=True)
def nxps_tools(tmp_path_factory):
    """Builds cst and srktool, and puts them on the PATH."""
    source = shutil.copytree(
        unpacked("imx-code-signing-tool"), tmp_path_factory.mktemp("cst") / "s"
    )
    tools = source / "code/obj.linux64"
    make = ["make", "OSTYPE=linux64", "YACC=bison -y", "cst", "srktool"]
    subprocess.run(make, cwd=tools, check=True, capture_output=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", str(tools), prepend=os.pathsep)
        yield


def make_keys(folder: Path) -> None:
    """A root key, and the two that it certifies."""
    for name in ("crts", "keys"):
        (folder / name).mkdir()
    keys = {name: rsa.generate_private_key(65537, 2048) for name in ("srk", "csf", "img")}
    names = {name: x509.Name.from_rfc4514_string(f"CN={name}") for name in keys}
    now, pem = datetime.datetime.now(datetime.UTC), serialization.Encoding.PEM
    for name, key in keys.items():
        certificate = (
            x509.CertificateBuilder(names["srk"], names[name], key.public_key(), 1, now, now)
            .add_extension(x509.BasicConstraints(name == "srk", None), critical=False)
            .sign(keys["srk"], hashes.SHA256())
        )
        (folder / f"crts/{name}_crt.pem").write_bytes(certificate.public_bytes(pem))
        form = serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        (folder / f"keys/{name}_key.pem").write_bytes(key.private_bytes(pem, *form))


def signed_flash(image: Path, folder: Path, commands: str) -> Path:
    """By the steps of docs/image.md."""
    make_keys(folder)
    (folder / "u-boot.csf").write_text(commands)
    steps = f"""
        cp {image.parent}/u-boot.imx {image.parent}/spi.img .
        srktool -h 4 -d sha256 -t crts/srk_table.bin -e fuses.bin -c crts/srk_crt.pem
        cst -i u-boot.csf -o csf.bin
        cat u-boot.imx csf.bin | dd of=spi.img bs=1K seek=1 conv=notrunc
    """
    subprocess.run(["sh", "-ec", steps], cwd=folder, check=True, capture_output=True)
    return folder / "spi.img"


def test_the_board_boots_from_its_flash_and_not_from_the_card(boot, image, tmp_path):
    copy = tmp_path / "sd.img"
    card.flash(image, copy)
    overwrite(copy, card.LOADER.start, bytes(len(card.LOADER)))
    with pytest.raises(BoardError, match="no image vector table"):
        boot(image=copy)
    (tmp_path / "spi.img").write_bytes(image.with_name("spi.img").read_bytes())
    assert "Primary CPU initializing" in boot(image=copy).secure_log()


def test_a_file_that_is_no_flash_is_refused(boot, image):
    with pytest.raises(BoardError, match=r"u-boot\.imx is not a flash of 2 MiB"):
        boot(image=image, flash=image.with_name("u-boot.imx"))


def test_our_csf_signs_a_u_boot_that_boots_on_a_closed_part(boot, image, tmp_path):
    signed = signed_flash(image, tmp_path, image.with_name("u-boot.csf").read_text())
    loader = Loader.parse(flash.read_loader(signed))
    assert loader.content[loader.signed_size :].startswith((tmp_path / "csf.bin").read_bytes())
    assert boot(image=image, flash=signed).run("rushmore-device identity").status == 0


def test_a_closed_part_panics_if_the_csf_unlocks_only_the_generator(boot, image, tmp_path):
    commands = image.with_name("u-boot.csf").read_text().replace("MID, RNG", "RNG")
    with pytest.raises(BoardError, match="the secure world panicked") as panic:
        boot(image=image, flash=signed_flash(image, tmp_path, commands))
    assert "switching to normal world" not in str(panic.value)
