"""Fetches a study from a sender: by QIDO-RS and WADO-RS, or else by C-FIND and C-MOVE."""

import re
from http import HTTPStatus

import httpx
from pydicom import Dataset

from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service import audit, fields, tls
from rushmore.service.database import Database, Row
from rushmore.service.errors import Refused
from rushmore.service.fields import Json
from rushmore.service.pacs import settings
from rushmore.service.pacs.header import read_header
from rushmore.service.pacs.intake import Intake
from rushmore.service.pacs.keys import PacsKeys
from rushmore.service.pacs.multipart import Parts

MAX_STUDIES = 20
_SILENCE_SECONDS = 300
_UID = re.compile(r"[0-9.]{1,64}")
_FIND, _MOVE = "1.2.840.10008.5.1.4.1.2.2.1", "1.2.840.10008.5.1.4.1.2.2.2"
_PENDING, _UNKNOWN_DESTINATION = (0xFF00, 0xFF01), 0xA801


def pull(deployment: Deployment, database: Database, intake: Intake, given: Json) -> Json:
    """Returns each study's item once its instances are safe. Sealing follows."""
    keys, (keyword, value) = PacsKeys.of(database), _wanted(given)
    with database.reading() as db:
        sender = settings.find_sender(db, fields.words(given, "name") or "")
    if sender["dicomweb"]:
        url = keys.vault.decrypt(sender["dicomweb"], "url", sender["name"]).decode()
        studies = _by_dicomweb(deployment, intake, sender, url, keyword, value)
    elif sender["port"]:
        studies = _by_dimse(deployment, sender, keyword, value)
    else:
        raise RushmoreError(f"list {sender['name']} with --port or --dicomweb to pull from it")
    items = [keys.item_of(study) for study in studies]
    with database.transaction() as db:
        for item in items:
            if not db.execute("SELECT 1 FROM studies WHERE item = ?", (item,)):
                raise _failure(sender, "says that it sent the study, but none came here")
            audit.record(db, "pulled", item=item, sender=sender["name"])
    return {"items": items}


def _wanted(given: Json) -> tuple[str, str]:
    accession, study = fields.words(given, "accession", 16), fields.words(given, "study")
    if study and not accession and _UID.fullmatch(study):
        return "StudyInstanceUID", study
    if accession and not study and not re.search(r"[*?\\]", accession):
        return "AccessionNumber", accession
    raise RushmoreError("give one accession number, with no wildcard, or one Study Instance UID")


def _chosen(sender: Row, answers: list[Dataset], keyword: str, value: str) -> list[str]:
    """A PACS may match loosely, or ignore a key, and would then send other people's studies."""
    exact = [each for each in answers if str(each.get(keyword, "")).strip() == value]
    studies = sorted(filter(_UID.fullmatch, {str(each.get("StudyInstanceUID")) for each in exact}))
    if not studies:
        raise Refused(f"{sender['name']} has no study with that {keyword}", HTTPStatus.NOT_FOUND)
    if len(studies) > MAX_STUDIES or len({str(each.get("PatientID")) for each in exact}) > 1:
        raise Refused(
            f"that {keyword} has several patients or over {MAX_STUDIES} studies; use --study",
            HTTPStatus.CONFLICT,
        )
    return studies


def _failure(sender: Row, what: str) -> Refused:
    return Refused(f"{sender['name']} {what}", HTTPStatus.BAD_GATEWAY)


def _by_dicomweb(
    deployment: Deployment, intake: Intake, sender: Row, url: str, keyword: str, value: str
) -> list[str]:
    trust = tls.client_context(deployment)
    accept = 'multipart/related; type="application/dicom"; transfer-syntax=*'
    try:
        with httpx.Client(
            base_url=url, verify=trust, trust_env=False, timeout=_SILENCE_SECONDS
        ) as client:
            as_json = {"Accept": "application/dicom+json"}
            found = client.get("studies", params={keyword: value}, headers=as_json)
            listed = found.json() if found.raise_for_status().content else []
            studies = _chosen(sender, list(map(Dataset.from_json, listed)), keyword, value)
            for study in studies:
                with client.stream("GET", f"studies/{study}", headers={"Accept": accept}) as reply:
                    parts = Parts(reply.raise_for_status().headers.get("content-type", ""))
                    for data in (
                        part for chunk in reply.iter_bytes() for part in parts.feed(chunk)
                    ):
                        if (header := read_header(data)).study != study:
                            raise _failure(sender, "sent an instance of another study")
                        intake.take(sender["name"], header, data)
                    parts.finish()
    # Their messages have the URL, and so the accession number.
    except httpx.HTTPStatusError as error:
        raise _failure(sender, f"answered with status {error.response.status_code}") from None
    except httpx.HTTPError as error:
        raise _failure(sender, f"did not answer ({type(error).__name__})") from None
    except (ValueError, TypeError, KeyError, AttributeError):
        raise _failure(sender, "did not answer in DICOM JSON") from None
    return studies


def _by_dimse(deployment: Deployment, sender: Row, keyword: str, value: str) -> list[str]:
    from pynetdicom import AE

    entity = AE(sender["called"])
    entity.connection_timeout = 30
    entity.dimse_timeout = entity.network_timeout = _SILENCE_SECONDS
    for model in (_FIND, _MOVE):
        entity.add_requested_context(model)
    address = sender["address"]
    is_plain = sender["plain"] or tls.is_loopback(address)
    secure = None if is_plain else (tls.client_context(deployment), address)
    peer = entity.associate(address, sender["port"], ae_title=sender["name"], tls_args=secure)
    if not peer.is_established or len(peer.accepted_contexts) < 2:
        peer.abort()
        how = "" if is_plain else " over TLS"
        raise _failure(sender, f"did not accept queries from {sender['called']}{how}")
    try:
        query = {"StudyInstanceUID": "", "PatientID": "", keyword: value}
        answers = []
        for status, answer in peer.send_c_find(_study_query(query), _FIND):
            _check(sender, status)
            answers += [answer] if answer else []
        studies = _chosen(sender, answers, keyword, value)
        for study in studies:
            query = {"StudyInstanceUID": study}
            for status, _ in peer.send_c_move(_study_query(query), sender["called"], _MOVE):
                _check(sender, status)
        return studies
    finally:
        peer.release()


def _study_query(keys: dict[str, str]) -> Dataset:
    query = Dataset()
    for keyword, value in {"QueryRetrieveLevel": "STUDY", **keys}.items():
        setattr(query, keyword, value)
    if not all(value.isascii() for value in keys.values()):
        query.SpecificCharacterSet = "ISO_IR 192"
    return query


def _check(sender: Row, status: Dataset) -> None:
    if (code := status.get("Status")) is None:
        raise _failure(sender, "stopped answering")
    if code == _UNKNOWN_DESTINATION:
        raise _failure(sender, f"does not know {sender['called']}; list this service there")
    if code and code not in _PENDING:
        raise _failure(
            sender,
            f"failed with status {code:04X}; check that it can reach this service's --dicom-port",
        )
