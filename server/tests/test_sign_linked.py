"""`sign-app` on dynamically linked programs, in a sysroot of the test's own making."""

import hashlib
import os
import subprocess
from pathlib import Path

import pytest
from elftools.elf.elffile import ELFFile

from rushmore import abi
from rushmore.apps import sign
from rushmore.apps.file_list import Content, FileList
from rushmore.apps.manifest import detach, split_file_list

LIBRARIES = "usr/lib/arm-linux-gnueabihf"
LOADER = "ld-linux-armhf.so.3"


def link(output: Path, *options) -> Path:
    output.parent.mkdir(parents=True, exist_ok=True)
    source = f'char name[9000] = "{output}"; void _start(void) {{}}'
    command = ["arm-linux-gnueabihf-gcc", "-nostdlib", "-fPIC", "-xc", "-", "-xnone", "-o", output]
    subprocess.run([*command, "-Wl,--no-as-needed", *options], input=source.encode(), check=True)
    return output


def library(path: Path, *options) -> Path:
    return link(path, "-shared", f"-Wl,-soname,{path.name}", *options)


@pytest.fixture
def root(tmp_path) -> Path:
    """As Debian's: /lib is a link, and so is a library's soname, by a whole path."""
    folder = tmp_path / "root" / LIBRARIES
    library(folder.parent / LOADER)
    (tmp_path / "root/lib").symlink_to("usr/lib")
    inner = library(folder / "libinner.so.1")
    link(folder / "libouter.so.2.5", "-shared", "-Wl,-soname,libouter.so.2", inner)
    (folder / "libouter.so.2").symlink_to(f"/{LIBRARIES}/libouter.so.2.5")
    return tmp_path / "root"


@pytest.fixture
def app(tmp_path, root) -> Path:
    folder = root / LIBRARIES
    return link(tmp_path / "app", "-pie", folder / "libouter.so.2.5", f"-Wl,-rpath-link,{folder}")


@pytest.fixture
def signed(rushmore, app, root):
    def sign_it(*options) -> FileList:
        rushmore("sign-app", app, "--sysroot", root, *options)
        return sign.signed_manifest(app)[1]

    return sign_it


@pytest.fixture
def refused(rushmore, app, root):
    def sign_it(*options) -> str:
        return rushmore.refuses("sign-app", app, "--sysroot", root, *options)

    return sign_it


def test_the_interpreter_and_all_libraries_are_listed_by_each_pages_hash(signed, root):
    listed = signed()
    assert set(listed.files) == {LOADER, "libouter.so.2", "libinner.so.1"}
    path, found = root / LIBRARIES / "libouter.so.2.5", listed.files["libouter.so.2"]
    content = path.read_bytes()
    pages = (content[at : at + 4096].ljust(4096, b"\0") for at in range(0, len(content), 4096))
    assert found.hashes == tuple(hashlib.sha256(page).digest() for page in pages)
    with path.open("rb") as file:
        [code] = [s for s in ELFFile(file).iter_segments("PT_LOAD") if s["p_flags"] & 1]
    assert (found.size, found.code) == (len(content), range(-(-code["p_filesz"] // 4096)))


def test_only_the_hashes_of_code_come_first_and_names_are_in_byte_order():
    files = {
        "é": Content.of(b"a" * 4096 + b"b" * 4096 + b"c", range(1, 2)),
        "/a-b": Content.of(b"d"),
        "/a/b": Content.of(b""),
    }
    listed = FileList(files, frozenset({"/a"}), frozenset({"/w"}), frozenset({abi.Stream.EXEC}), 2)
    block = listed.pack()
    head = abi.FileList.unpack(block)
    assert (head.code_pages, head.pages) == (1, 4)
    assert block[32:64] == hashlib.sha256(b"b" * 4096).digest()
    assert "/a/a-b/a/b/wé".encode() in block
    assert FileList.unpack(block) == listed


def test_signing_again_gives_the_same_file_and_follows_an_upgrade(signed, app, root):
    before = signed()
    first = app.read_bytes()
    signed()
    assert app.read_bytes() == first
    library(root / LIBRARIES / "libinner.so.1", "-Wl,--build-id=0x01")
    assert signed().files["libinner.so.1"] != before.files["libinner.so.1"]
    assert len(app.read_bytes()) == len(first)


def test_a_folder_is_listed_whole_under_each_spelling_with_what_it_needs(signed, root, tmp_path):
    extra = library(root / LIBRARIES / "libextra.so.3")
    plugins = root / "usr/lib/plugins"
    library(plugins / "deep/a.so", extra)
    library(plugins / "orphan.so", library(tmp_path / "libgone.so"))
    (plugins / "loop").symlink_to("/usr/lib/plugins")
    (plugins / "dangling").symlink_to("/nowhere")
    (plugins / "outside").symlink_to("../" * 20 + "etc/passwd")
    listed = signed("--with", "/usr/lib/plugins")
    for top in "/usr/lib/plugins", "/lib/plugins":
        assert {top, f"{top}/deep"} <= listed.folders
        assert {n for n in listed.files if n.startswith(top)} == {
            f"{top}/deep/a.so",
            f"{top}/orphan.so",
        }
    assert "libextra.so.3" in listed.files
    assert signed("--with", plugins) == listed


def test_the_hosts_own_files_are_listed_by_the_end_of_their_path(signed, tmp_path):
    (tmp_path / "assets/fonts").mkdir(parents=True)
    (tmp_path / "assets/fonts/a b.ttf").write_bytes(b"font")
    library(tmp_path / "build/plug-in.so")
    listed = signed("--with", tmp_path / "assets", "--with", tmp_path / "build/plug-in.so")
    assert not listed.files["assets/fonts/a b.ttf"].code and listed.files["plug-in.so"].code
    assert not listed.folders


@pytest.mark.parametrize("how", ["runpath", "rpath", "variable", "named"])
def test_a_library_outside_the_standard_folders_is_found(rushmore, root, tmp_path, how):
    mine = library(tmp_path / "lib/libmine.so" if how != "variable" else root / "opt/libmine.so")
    flags = {
        "runpath": ["-Wl,-rpath,$ORIGIN/lib"],
        "rpath": ["-Wl,--disable-new-dtags,-rpath,${ORIGIN}/lib"],
    }
    options = {"variable": ["--env", "LD_LIBRARY_PATH=/x:/opt"], "named": ["--with", mine]}
    program = link(tmp_path / "mine", "-pie", mine, *flags.get(how, []))
    rushmore("sign-app", program, "--sysroot", root, *options.get(how, []))
    assert "libmine.so" in sign.signed_manifest(program)[1].files


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_list_names_files_however_it_was_saved(signed, tmp_path, encoding, newline):
    (tmp_path / "é.txt").write_text("a")
    text = f"é.txt \n\n# a note\n/{LIBRARIES}/libinner.so.1"
    (tmp_path / "list").write_text(text, encoding, newline=newline)
    assert {"é.txt", f"/{LIBRARIES}/libinner.so.1"} <= set(
        signed("--with-list", tmp_path / "list").files
    )


def test_writes_are_streams_or_whole_paths(signed):
    listed = signed("--read", "--write", "stderr", "--write", "//data/./logs/")
    assert (listed.streams, listed.writable) == ({abi.Stream.STDERR}, {"/data/logs"})


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--unshielded", "only the shield can check those"),
        ("--with missing", "--with missing: there is no such file or folder"),
        ("--with /etc/passwd", "there is no such file or folder in the sysroot"),
        ("--with /dev/null", "is not a file or a folder"),
        ("--sysroot /missing", "there is no folder /missing"),
        ("--write stdout", "only an app with --read"),
        ("--read --write log.txt", "is neither a whole path"),
        ("--read --write /", "would let the app write anywhere"),
        ("--read --with /usr/lib --write /usr/lib", "cannot be both listed and written"),
    ],
)
def test_a_wrong_option_is_refused_with_the_cause(refused, options, cause):
    assert cause in refused(*options.split())


def test_a_library_that_cannot_be_loaded_is_refused_by_name(refused, root):
    inner = root / LIBRARIES / "libinner.so.1"
    library(inner, "-Wl,-z,execstack")
    assert "libinner.so.1 asks for an executable stack" in refused()
    os.truncate(inner, 200)
    assert "libinner.so.1: is a damaged or truncated ELF file" in refused()
    inner.unlink()
    assert "libouter.so.2.5 needs libinner.so.1" in refused()


def test_two_files_cannot_have_one_name(refused, tmp_path):
    first, second = (library(tmp_path / folder / "same.so") for folder in "ab")
    assert "would be listed as same.so" in refused("--with", first, "--with", second)


def test_too_much_is_refused_before_it_is_read(refused, tmp_path):
    (tmp_path / "huge").touch()
    os.truncate(tmp_path / "huge", 1 << 40)
    assert "over 1 GiB" in refused("--with", tmp_path / "huge")


def test_signing_again_does_not_drop_the_files_or_the_secure_framebuffer(signed, refused):
    signed("--with", f"/{LIBRARIES}/libinner.so.1", "--draw")
    assert "was signed with --with --draw" in refused()


def test_inspect_names_the_files_and_sees_a_changed_list(rushmore, signed, app):
    signed("--read", "--write", "network")
    said = rushmore("inspect", app)
    assert "libouter.so.2 (" in said and "may write:" in said
    program, block = split_file_list(*detach(app.read_bytes()))
    changed = bytearray(app.read_bytes())
    changed[len(program) + 40] ^= 1
    app.write_bytes(changed)
    assert block and "CHANGED since signing" in rushmore.refuses("inspect", app, lines=None)
