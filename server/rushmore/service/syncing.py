"""What a device gets when it syncs: the keyring, the list, the time, and perhaps an offer."""

import hmac
import time
from http import HTTPStatus

from rushmore import abi, certificates, signature
from rushmore.errors import RushmoreError
from rushmore.service import contacts, updates, wire
from rushmore.service.database import Database
from rushmore.service.errors import Refused
from rushmore.service.folder import ServiceFolder

CHALLENGE_SECONDS = 300
_STAMP = 4


class Syncing:
    """docs/protocol.md gives the exchange. All of it is signed, and none is secret."""

    def __init__(self, folder: ServiceFolder, database: Database) -> None:
        self._folder, self._deployment, self._database = folder, folder.deployment, database
        self._key = hmac.digest(folder.store_key(), b"rushmore sync challenge", "sha256")

    def news(self) -> bytes:
        """A challenge, and then each object after its size."""
        now, deployment = int(time.time()), self._deployment
        paths = (deployment.keyring_path, deployment.revocations_path)
        objects = [path.read_bytes() for path in paths if path.exists()]
        if signer := self._folder.signer():
            said = abi.Time(magic=abi.TIME_MAGIC, version=abi.TRUST_VERSION, seconds=now)
            # Before the list, since the clock is what lets the device take another.
            objects.insert(
                deployment.keyring_path.exists(),
                signature.append(said.pack_before("signature"), signer),
            )
        sized = (len(each).to_bytes(4, "little") + each for each in objects)
        return self._challenge(now.to_bytes(_STAMP)) + b"".join(sized)

    def report(self, message: bytes) -> bytes:
        """Records a device's report, and returns an offer or nothing."""
        if len(message) != (size := wire.KEY_SIZE + abi.Report.SIZE):
            raise RushmoreError(f"a report is {size} bytes, not {len(message)}")
        key, signed = message[: wire.KEY_SIZE], message[wire.KEY_SIZE :]
        stamp = abi.Report.unpack(signed).nonce[:_STAMP]
        if abs(time.time() - int.from_bytes(stamp)) > CHALLENGE_SECONDS:
            raise Refused("the report's challenge is too old; sync again")
        receipt_key = self._receipt_key(key)
        report = contacts.check_report(signed, self._challenge(stamp), receipt_key)
        with self._database.transaction() as db:
            contacts.note(db, key, receipt_key, report)
            return updates.offer(db, self._folder, key, report)

    def _challenge(self, stamp: bytes) -> bytes:
        return (stamp + hmac.digest(self._key, stamp, "sha256"))[: abi.CHALLENGE_SIZE]

    def _receipt_key(self, key: bytes) -> bytes:
        """From its certificate, or else from its last evidence."""
        with self._database.reading() as db:
            found = db.execute(
                "SELECT certificate, receipt_key FROM devices"
                " LEFT JOIN contacts ON contacts.key = devices.key WHERE devices.key = ?",
                (key,),
            )
        if not found:
            raise Refused("this device is not enrolled; use `rushmore enrol`")
        for row in found:
            if known := certificates.receipt_key_in(row["certificate"]) or row["receipt_key"]:
                return bytes(known)
        raise Refused(
            "this device is enrolled without its receipt key; enrol it again with the output of"
            " `rushmore-device identity --full`",
            HTTPStatus.CONFLICT,
        )
