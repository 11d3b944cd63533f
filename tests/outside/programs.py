"""The suites' programs, built through the cache. Each product is root.tar, to unpack at /.

They use the board's C library, whose loader works with no other build of it.
"""

import shutil
from pathlib import Path

from rushmore_board import paths
from rushmore_board.builder import guest
from rushmore_board.common import files
from rushmore_board.common.steps import JOBS, Step, output_of
from rushmore_board.upstream import cache, optee, sources
from rushmore_board.upstream.cache import Component, Inputs
from rushmore_board.upstream.linux import LinuxComponent
from rushmore_board.upstream.tree import Tree


class Kselftests(LinuxComponent):
    name = "kselftests"
    revision = 2
    makefile = "tests/outside/kselftests.mk"

    def inputs(self) -> Inputs:
        return Inputs(settings=cache.read(self.makefile) | _versions("libcap-dev"))

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        _make(
            *(step, tree.folder / self.name, inputs.settings[self.makefile], product),
            LINUX=tree.source,
            LIBCAP=sources.unpacked("libcap-dev"),
        )
        shutil.copytree(tree.folder / self.name / "whole", product / "whole")

    def as_apps(self, folder: str, destination: Path) -> Path:
        """That folder's programs, linked statically with the gate, and signed as any app is."""
        destination.mkdir(parents=True, exist_ok=True)
        for whole in (self.product() / "whole" / folder).glob("*.o"):
            app = destination / whole.stem
            # valid-adjtimex has a function of the same name as one of libc's.
            options = "-Wl,--undefined=rushmore_gate,--allow-multiple-definition"
            link = "-static", "-pthread", options, whole, guest.LIBRARY
            output_of(f"{paths.CROSS_COMPILE}gcc", *link, "-lm", "-o", app)
            # execveat passes that variable to itself.
            signer = paths.RUSHMORE, "-d", paths.DEFAULT_DEPLOYMENT, "sign-app", "--env=IN_TEST"
            output_of(*signer, app)
        return destination


class Xtest(Component):
    package = "optee-test"
    name = "xtest"
    revision = 2
    makefile = "tests/outside/xtest.mk"

    def inputs(self) -> Inputs:
        """The trusted applications are built for the firmware's configuration."""
        soc = f"platform/{paths.SOC}"
        config = cache.read(
            "platform/optee/conf.mk", f"{soc}/conf.mk", f"{soc}/include/hal/memory_map.h"
        )
        ours = {f"{optee.OURS}/{name}": content for name, content in config.items()}
        versions = _versions("optee-os", "optee-client", "libssl-dev")
        return Inputs(ours=ours, settings=cache.read(self.makefile) | versions)

    def build(self, step: Step, tree: Tree, inputs: Inputs, product: Path) -> None:
        versions = dict.fromkeys(inputs.settings, b"")
        firmware = Tree(tree.folder / files.digest(versions))
        if not firmware.source.exists():
            with files.staged(firmware.source) as folder:
                sources.unpack(sources.fetch("optee-os"), folder)
        firmware.overlay({}, inputs.ours)
        _make(
            *(step, firmware.folder / "objects", inputs.settings[self.makefile], product),
            OS=firmware.source,
            CLIENT=sources.unpacked("optee-client"),
            TEST=tree.source,
            OPENSSL=sources.unpacked("libssl-dev"),
        )


def _versions(*packages: str) -> files.Snapshot:
    """Settings that change when one of these packages does."""
    return {sources.identity(sources.fetch(name)): b"" for name in packages}


def _make(step: Step, objects: Path, makefile: bytes, product: Path, **folders: Path) -> None:
    root = objects / "root"
    shutil.rmtree(root, ignore_errors=True)
    files.write_if_changed(objects / "Makefile", makefile)
    variables = [f"{name}={folder}" for name, folder in folders.items()]
    step.run("make", JOBS, f"CROSS_COMPILE={paths.CROSS_COMPILE}", *variables, cwd=objects)
    step.run("tar", "-cf", product / "root.tar", "-C", root, ".")
