"""Debian's PostgreSQL, with a cluster of its own."""

import itertools
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psycopg

from ..common.errors import ToolError
from ..upstream import host
from .daemon import LOOPBACK, free_port, wait_until

_NOBODY = 65534


class Postgres:
    """It will not run as root, so for root it runs as nobody, from a copy outside the cache."""

    process: subprocess.Popen[str]

    def __init__(self, folder: Path, data: Path) -> None:
        root = shutil.copytree(host.unpacked("postgresql-15"), folder / "root", symlinks=True)
        self._bin, self._data = root / "usr/lib/postgresql/15/bin", data
        self._log, self._names = folder / "log", itertools.count()
        self._how: dict[str, Any] = {"env": host.environment(root), "cwd": folder, "text": True}
        self._password, self._port = secrets.token_hex(), free_port()
        data.mkdir(0o700)
        (folder / "password").write_text(self._password)
        if os.geteuid() == 0:
            self._how |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for path in (folder, root, data, folder / "password"):
                os.chown(path, _NOBODY, _NOBODY)
        options = ["-Upostgres", "-EUTF8", "--no-locale", "--no-sync", "-Ascram-sha-256"]
        command = [f"{self._bin}/initdb", *options, "--pwfile=password", str(data)]
        if (done := subprocess.run(command, capture_output=True, **self._how)).returncode:
            raise ToolError(done.stderr)
        self.start()

    def start(self) -> None:
        """Returns when it answers, which after a kill is when it has recovered."""
        options = [f"-h{LOOPBACK}", f"-p{self._port}", "-k", "", "-cjit=off", f"-D{self._data}"]
        # Kills leave POSIX segments behind.
        options += ["-cdynamic_shared_memory_type=mmap"]

        def launch() -> subprocess.Popen[str]:
            with self._log.open("ab") as log:
                return subprocess.Popen(
                    [f"{self._bin}/postgres", *options], stderr=log, **self._how
                )

        def answers() -> bool:
            # It refuses to start while a killed process of the last run is still ending.
            if self.process.poll() is not None:
                self.process = launch()
            with suppress(psycopg.OperationalError), psycopg.connect(self._url("postgres")):
                return True
            return False

        self.process = launch()
        wait_until(answers, "PostgreSQL")

    def kill(self) -> None:
        """Every one of its processes, at once."""
        self.process.send_signal(signal.SIGSTOP)
        for pid in children(self.process.pid) if self.process.poll() is None else ():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()

    def new_database(self) -> str:
        """The URL of an empty one."""
        name = f"service_{next(self._names)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def stop(self) -> None:
        """At once, but with its shared memory freed."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def _url(self, name: str) -> str:
        return f"postgresql://postgres:{self._password}@{LOOPBACK}:{self._port}/{name}"


def children(pid: int) -> list[int]:
    """The processes that this one has started."""
    found = []
    for status in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            if int(status.read_text().rpartition(")")[2].split()[1]) == pid:
                found.append(int(status.parent.name))
    return found


@contextmanager
def postgres(data: Path | None = None) -> Iterator[Postgres]:
    """One for the length of a `with` block, with its cluster in `data` if that is given."""
    with tempfile.TemporaryDirectory(prefix="rushmore-postgres-") as folder:
        server = Postgres(Path(folder), data or Path(folder, "data"))
        try:
            yield server
        finally:
            server.stop()
