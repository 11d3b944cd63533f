"""Seals each study whose instances have stopped coming, and grants it as the rules say."""

import fcntl
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from rushmore.files import locked
from rushmore.service import audit, grants, shelf
from rushmore.service.core import ContentService
from rushmore.service.database import Row, Transaction
from rushmore.service.errors import Refused
from rushmore.service.pacs.intake import ARRIVING, FAILED, SEALED
from rushmore.service.pacs.keys import PacsKeys

QUIET_SECONDS = 3
_RETRY_SECONDS = 60
_LONGEST_SECONDS = 3600


def seal_arrived(service: ContentService, quiet: float = QUIET_SECONDS) -> None:
    """One worker seals at a time, which bounds the memory that plain instances take."""
    due = "SELECT * FROM studies WHERE state = ? AND arrived <= ? ORDER BY arrived LIMIT 1"
    scratch, turn = service.folder.sealing_path, service.folder.pending_path
    with suppress(BlockingIOError), locked(turn, fcntl.LOCK_EX | fcntl.LOCK_NB):
        while True:
            # What a killed sealer, or the sealer of a killed worker, has left has a key in it.
            for path in list(scratch.glob("*")):
                with suppress(FileNotFoundError):
                    shelf.destroy(path)
            with service.database.reading() as db:
                if not (study := db.execute(due, (ARRIVING, time.time() - quiet)).fetchone()):
                    return
                query = "SELECT file FROM instances WHERE item = ? ORDER BY name"
                names = [row["file"] for row in db.execute(query, (study["item"],))]
            with audit.acting(audit.SERVICE):
                _seal(service, study, names)


def _seal(service: ContentService, study: Row, names: list[str]) -> None:
    keys, store, item = PacsKeys.of(service.database), service.store, study["item"]
    with store.shelf.reserving(shelf.ITEM) as path:
        output = service.folder.sealing_path / path.name
        output.parent.mkdir(0o700, exist_ok=True)
        status, note = _run_sealer(service, item, names, output)
        if not status:
            with output.rename(path).open("rb") as file:
                name, summary = store.examine(item, file, [bytes(keys.signer().verify_key)])
        with service.database.transaction() as db:
            # If more has come, or the study has been deleted, this is not the one to publish.
            unchanged = "SELECT * FROM studies WHERE item = ? AND newest = ?"
            for now in db.execute(unchanged, (item, study["newest"])):
                now["note"] = keys.vault.encrypt(note.encode(), "note", item) if note else None
                if status == os.EX_TEMPFAIL:
                    now["arrived"] = time.time() + _RETRY_SECONDS
                elif status:
                    now["state"] = FAILED
                    audit.record(db, "unsealed", item=item, cause="see `rushmore list studies`")
                else:
                    now["state"] = SEALED
                    store.put(db, item, name, now["expires"], summary | {"instances": len(names)})
                    _apply_rules(db, item)
                db.put("studies", "item", **now)
    store.shelf.sweep()


def _run_sealer(
    service: ContentService, item: str, names: list[str], output: Path
) -> tuple[int, str]:
    """A decoder that crashes or hangs takes no worker with it, and its remarks reach no log."""
    order = {
        "key": str(service.folder.pacs_key_path),
        "store": service.store.public_key.hex(),
        "item": item,
        "instances": [str(service.store.shelf.path / name) for name in names],
        "output": str(output),
    }
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", "rushmore.service.pacs.sealer"],
            input=json.dumps(order).encode(),
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=_LONGEST_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return 1, "sealing took over an hour"
    note = " ".join(done.stdout.decode(errors="replace").split())[:1000]
    if done.returncode in (-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT):
        return os.EX_TEMPFAIL, "sealing was stopped, perhaps for lack of memory"
    return done.returncode, note or "a decoder failed" * bool(done.returncode)


def _apply_rules(db: Transaction, item: str) -> None:
    """Each applies once, so a late instance brings back no grant that someone has withdrawn."""
    due = "SELECT rules.* FROM matches JOIN rules ON rule = name WHERE item = ? AND applied = 0"
    for rule in db.execute(f"{due} ORDER BY name", (item,)):
        who = {"item": item, "app": rule["app"], "device": rule["device"]}
        with audit.acting(f"rule:{rule['name']}"):
            try:
                if not grants.find(db, *who.values()):
                    grants.give(db, item, rule["app"], rule["device"], rule["ttl"])
            except Refused as refusal:
                audit.record(db, "refused", **who, cause=refusal.cause)
    db.execute("UPDATE matches SET applied = 1 WHERE item = ?", (item,))
