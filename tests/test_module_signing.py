"""`rushmore sign-module` on what the SDK links, and on what people give it by mistake."""

import random
import subprocess

import pytest

from rushmore.errors import RushmoreError
from rushmore.modules import image
from rushmore.modules.signed import SignedModule
from rushmore_board import paths

SUBJECT = paths.GUEST / "subject-module"


@pytest.fixture
def rushmore(tmp_path):
    def run(*words) -> tuple[int, str]:
        done = subprocess.run(
            [paths.RUSHMORE, *words], cwd=tmp_path, capture_output=True, text=True
        )
        return done.returncode, done.stdout + done.stderr

    return run


def test_inspect_gives_the_hash_and_notices_a_changed_page(rushmore, tmp_path):
    assert rushmore("sign-module", SUBJECT, "-o", "m.rmm", "--entry", "count", "--draw")[0] == 0
    module = SignedModule.read(tmp_path / "m.rmm")
    assert (module.name, module.entries) == ("subject-module", ["count"])
    status, said = rushmore("inspect", "m.rmm")
    assert status == 0 and module.hash.hex() in said
    (tmp_path / "m.rmm").write_bytes(module.head + module.pages[:-1] + b"\1")
    assert rushmore("inspect", "m.rmm")[0] == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([paths.ROOT / "tests/guest/subject_module.c", "--name", "m"], "is not an ELF file"),
        (["/bin/sh"], "is not for 32-bit ARM"),
        ([paths.GUEST / "module-caller"], "is not a module"),
        ([SUBJECT, "--name", "a" * 17], "cannot name a module"),
        ([SUBJECT, "--name", "../up"], "cannot name a module"),
        ([SUBJECT, "--entry", "cuont"], "has no entry point 'cuont'; it has"),
        ([SUBJECT, "--memory", "128"], "at most 128 MiB"),
        ([SUBJECT, "--time-limit", "0"], "from 1 to 600,000"),
        ([SUBJECT, "--lend", "4", "--callable"], "one deep"),
        ([SUBJECT, "--device", "nobody"], "nobody"),
    ],
)
def test_a_mistake_is_refused_with_its_cause_and_writes_nothing(rushmore, tmp_path, words, cause):
    status, said = rushmore("sign-module", *words, "-o", "m.rmm")
    assert (status, said.count("\n"), cause in said) == (1, 1, True), said
    assert not list(tmp_path.iterdir())


def test_a_damaged_elf_file_is_read_or_refused_and_never_crashes_the_signer():
    whole, chance, refused = SUBJECT.read_bytes(), random.Random(17), 0
    for _ in range(300):
        damaged = bytearray(whole)
        for _ in range(3):
            at = chance.choice([chance.randrange(4, 200), -chance.randrange(1, 1000)])
            damaged[at] = chance.randrange(256)
        try:
            image.read(bytes(damaged))
        except RushmoreError:
            refused += 1
    assert 0 < refused < 300
