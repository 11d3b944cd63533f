"""Every link in our Markdown resolves, and every path of the checkout that it names exists."""

import fnmatch
import posixpath
import re
import subprocess
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import pytest

ROOT = Path(__file__).parents[2]
FENCED = re.compile(r"^ *```.*?^ *```$", re.MULTILINE | re.DOTALL)
SPAN = re.compile(r"`([^`]+)`")
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)")
HEADING = re.compile(r"^#+ (.+)$", re.MULTILINE)
WORD = re.compile(r"[\w.*/$~-]+")
SOURCE_SUFFIXES = (".c", ".h", ".S", ".py", ".mk", ".md", ".config", ".toml")
# What looks like a path of the checkout and is not one.
ELSEWHERE = (
    # Absolute, or made by a build.
    *("/*", "~*", "$*", "out/*", "results.md"),
    # In a deployment's folder, and the ids of the content service's items.
    *(
        "apps/NAME.signed",
        "*items/",
        "service/pending/",
        "service/images/",
        "keypad/",
        "twofactor/",
    ),
    # In the cache, and in upstream's trees.
    *("products/*", "*rushmore/", "optee_msg.h", "binfmt_script.py"),
    # The reader writes these.
    *("viewer.c", "pulse.c", "greeter.c", "services/banner.*", "*mysoc*"),
    *("vault.c", "children.c", "teller.c", "darken.c", "shrink.py"),
)


def checkout() -> set[str]:
    """Each file that git tracks or would, and each folder above one."""
    git = ["git", "-c", f"safe.directory={ROOT}", "ls-files", "-coz", "--exclude-standard"]
    listed = subprocess.check_output(git, cwd=ROOT, text=True).split("\0")
    files = {name for name in listed if (ROOT / name).is_file()}
    return files | {str(folder) for name in files for folder in PurePosixPath(name).parents}


PATHS = checkout()
PAGES = sorted(name for name in PATHS if name.endswith(".md"))
# As a header is included, such as hal/lock.h.
INCLUDED = {name.partition("/include/")[2] for name in PATHS}


def anchors(text: str) -> set[str]:
    """As GitHub makes them, which numbers the repeats of a heading."""
    headings = HEADING.findall(FENCED.sub("", text))
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *(f"{slug}-{n}" for slug in slugs for n in range(1, slugs.count(slug)))}


def links(text: str) -> list[str]:
    return LINK.findall(SPAN.sub("", FENCED.sub("", text)))


def broken_links(page: str, text: str) -> list[str]:
    return [link for link in links(text) if not resolves(page, link)]


def resolves(page: str, link: str) -> bool:
    scheme, _, path, _, anchor = urlsplit(link)
    if scheme:
        return True
    beside = posixpath.join(posixpath.dirname(page), unquote(path))
    target = posixpath.normpath(beside) if path else page
    return target in PATHS and (not anchor or anchor in anchors((ROOT / target).read_text()))


def missing_paths(text: str) -> list[str]:
    """A code block holds other things too, so there only a path from the top is judged."""
    in_spans = WORD.findall(" ".join(SPAN.findall(FENCED.sub("", text))))
    in_blocks = WORD.findall(" ".join(FENCED.findall(text)))
    named = [word for word in in_spans if is_from_the_top(word) or is_partial_path(word)]
    named += filter(is_from_the_top, in_blocks)
    ours = [word for word in named if not any(fnmatch.fnmatchcase(word, e) for e in ELSEWHERE)]
    return [word for word in ours if not exists(word)]


def is_from_the_top(word: str) -> bool:
    top, slash, _ = word.partition("/")
    return bool(slash) and top != "." and top in PATHS


def is_partial_path(word: str) -> bool:
    return word.endswith(("/", *SOURCE_SUFFIXES)) and word not in SOURCE_SUFFIXES


def exists(word: str) -> bool:
    name = word.rstrip("/")
    if fnmatch.filter(PATHS, name) or name in INCLUDED:
        return True
    return not is_from_the_top(word) and bool(fnmatch.filter(PATHS, f"*/{name}"))


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    assert broken_links(page, (ROOT / page).read_text()) == []


@pytest.mark.parametrize("page", PAGES)
def test_named_paths_exist(page):
    assert missing_paths((ROOT / page).read_text()) == []


def test_the_index_lists_every_page():
    listed = {urlsplit(link).path for link in links((ROOT / "docs/README.md").read_text())}
    assert {page.name for page in ROOT.glob("docs/*.md")} - listed == {"README.md"}


@pytest.mark.parametrize(
    "link", ["gone.md", "gate.md#gone", "#gone", "../docs/gone/", "LICENSE", "../../README.md"]
)
def test_a_broken_link_is_found(link):
    text = f"[good](gate.md#the-checker), [good](../LICENSE), [a `bad`\none]({link})"
    assert broken_links("docs/README.md", text) == [link]


@pytest.mark.parametrize(
    "path", ["board/hal/", "monitor/gone.c", "monitor/launch.c", "hal/gone.h", "gone.c", "gone/"]
)
def test_a_missing_path_is_found(path):
    text = f"`monitor/gate.c`, `hal/lock.h`, `gate.c`, `eval/*/build.mk`, `make test ONLY={path}`"
    assert missing_paths(text) == [path]


def test_a_missing_path_in_a_code_block_is_found():
    assert missing_paths("```sh\nboard/run --put mine.c\nboard/gone\n```") == ["board/gone"]
