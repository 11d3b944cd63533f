"""What each device has last said of itself, and whether that is fit for a release."""

import time
from http import HTTPStatus

from rushmore import abi, revocations, signature
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service.database import Transaction
from rushmore.service.errors import Refused
from rushmore.service.fields import Json


def check_report(signed: bytes, nonce: bytes, receipt_key: bytes) -> abi.Report:
    """Refuses all but that key's report, with a nonce that begins so."""
    report = abi.Report.unpack(signed)
    is_known = (report.magic, report.version) == (abi.REPORT_MAGIC, abi.TRUST_VERSION)
    if not (
        is_known and report.nonce.startswith(nonce) and signature.is_valid(signed, receipt_key)
    ):
        raise Refused("the report is not this device's, or is for another request")
    return report


def note(db: Transaction, key: bytes, receipt_key: bytes, report: abi.Report | None) -> None:
    """Records a contact. A stranger is left out, or anyone could fill the disk."""
    if db.execute("SELECT 1 FROM devices WHERE key = ?", (key,)):
        said = {"report": report.pack()} if report else {}
        db.put("contacts", "key", key=key, seen=time.time(), receipt_key=receipt_key, **said)


def last_report(db: Transaction, key: bytes) -> abi.Report | None:
    """A device's floors never fall, so its keyring and list are at least as new as this says."""
    row = db.execute("SELECT report FROM contacts WHERE key = ?", (key,)).fetchone()
    return abi.Report.unpack(row["report"]) if row and row["report"] else None


def is_stale(deployment: Deployment, report: abi.Report | None) -> bool:
    """Whether the deployment has revoked anything that the device may not know of."""
    ring, listed = deployment.keyring(), revocations.current(deployment)
    if not report:
        return bool(ring.revoking_serial or listed.serial)
    return (
        report.root != deployment.public_key()
        or report.keyring_serial < ring.revoking_serial
        or (report.list_generation, report.list_serial) < listed.age
    )


def check_fresh(db: Transaction, deployment: Deployment, key: bytes) -> None:
    """Refuses a stale device, with the status at which the library syncs and tries again."""
    if is_stale(deployment, last_report(db, key)):
        raise Refused(
            "this device's revocations are stale; run `rushmore-device sync URL` on it",
            HTTPStatus.PRECONDITION_REQUIRED,
        )


def describe(deployment: Deployment, row: Json) -> Json:
    """A row of the list of devices, with its report in words."""
    packed, wanted = row.pop("report"), row.pop("wanted")
    if not packed:
        unknown = dict.fromkeys(("version", "image", "build", "part", "revocations"))
        return row | unknown | {"update": wanted and f"{wanted} is offered"}
    report = abi.Report.unpack(bytes.fromhex(packed))
    try:
        freshness = "stale" if is_stale(deployment, report) else "current"
    except RushmoreError:
        freshness = None
    return row | {
        "version": report.image_version,
        "image": report.image_hash.hex(),
        "build": "release" if report.flags & abi.BOOT_RELEASE else "dev",
        "part": "closed" if report.flags & abi.BOOT_CLOSED else "open",
        "revocations": freshness,
        "update": _progress(report, wanted or 0),
    }


def _progress(report: abi.Report, wanted: int) -> str | None:
    if report.flags & abi.BOOT_ON_TRIAL and report.image_floor < report.image_version:
        return "on trial"
    return f"{wanted} is offered" if wanted > report.image_version else None
