"""The service's side of a confirmation, with a simulated device in place of the board."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from itertools import count

import httpx
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from rushmore import abi
from rushmore.cli import main
from rushmore.confirm import verify
from rushmore.confirm.evidence import APP, ITEM
from rushmore.confirm.text import prepare
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError
from rushmore.service.running import running
from rushmore_doubles.device import SimulatedDevice, send

TEXT = "Give 5 mg of morphine to bed 12?"
NUMBERS = count()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    deployment = Deployment(tmp_path_factory.mktemp("confirm") / "deployment")
    deployment.init()
    with running(deployment) as started:
        yield started


class Ward:
    def __init__(self, service):
        self.service, self.name = service, f"ward-{next(NUMBERS)}"
        self.device = SimulatedDevice.enrolled(service.deployment, self.name, APP)
        service.admin.enrol(self.name)

    def ask(self, **fields):
        return self.service.admin.call("confirm", {"text": TEXT, "device": self.name, **fields})

    def fetch(self):
        assert send(self.service.url, "/v1/prompts", self.device.key) == b"\1"
        return self.device.fetch(self.service.url, ITEM)

    def answer(self, choice=abi.ConfirmChoice.APPROVED, fetched=None, **changes):
        fetched = fetched or self.fetch()
        prompt = abi.ConfirmPrompt.unpack(fetched.plain())
        shown = {"nonce": prompt.nonce, "text_hash": sha256(prompt.text.rstrip(b"\0")).digest()}
        head = {"magic": abi.CONFIRM_MAGIC, "version": abi.CONFIRM_VERSION, "choice": choice}
        message = abi.ConfirmAnswer(**head, shown_ms=1500, **shown | changes).pack()
        return self.device.tell(self.service.url, fetched, message)[0]

    def result(self, asked):
        return self.service.admin.call("confirmation", asked)


@pytest.fixture
def ward(service):
    return Ward(service)


def run(service, *words):
    return main([str(word) for word in ("-d", service.deployment.folder, *words)])


@pytest.mark.parametrize(
    ("choice", "word", "status"),
    [(abi.ConfirmChoice.APPROVED, "approved", 0), (abi.ConfirmChoice.DECLINED, "declined", 3)],
)
def test_the_command_prints_the_answer_and_its_evidence_needs_only_the_ca(
    service, ward, tmp_path, capsys, choice, word, status
):
    kept, nonce = tmp_path / "answer.json", f"{choice:064x}"
    with ThreadPoolExecutor() as pool:
        answered = pool.submit(ward.answer, choice)
        words = ("confirm", TEXT, "--device", ward.name, "--nonce", nonce, "-o", kept)
        assert (run(service, *words), answered.result()) == (status, 1)
    assert capsys.readouterr().out == f"{word}\n"
    (tmp_path / "ca.crt").write_bytes(service.deployment.authority_path.read_bytes())
    assert main(["-d", str(tmp_path), "verify-confirmation", str(kept)]) == status
    said = capsys.readouterr().out
    assert all(part in said for part in (f"{word} on {ward.name}", TEXT, nonce))

    statement = bytes.fromhex(json.loads(kept.read_text())["statement"])
    key = Ed25519PublicKey.from_public_bytes(bytes(ward.device.receipt_key.verify_key))
    key.verify(statement[-64:], sha256(statement[:-64]).digest())
    for part in (sha256(TEXT.encode()).digest(), bytes.fromhex(nonce), ward.device.key):
        assert part in statement[:-64]


def test_changed_evidence_is_refused(service, ward):
    asked = ward.ask()
    ward.answer()
    sound = ward.result(asked)
    assert verify(service.deployment, sound | {"answer": "declined"}).answer == "approved"
    statement = bytes.fromhex(sound["statement"])
    for at in range(len(statement)):
        changed = statement[:at] + bytes([statement[at] ^ 1]) + statement[at + 1 :]
        with pytest.raises(RushmoreError, match="not signed"):
            verify(service.deployment, sound | {"statement": changed.hex()})
    other = (service.deployment.devices_path / f"{Ward(service).name}.crt").read_text()
    for change, cause in [
        ({"text": TEXT.replace("5", "50")}, "not the one that the device showed"),
        ({"certificate": other}, "not signed"),
        ({"certificate": "x"}, "not from this deployment"),
        ({"text": 5}, "not a confirmation"),
        ({"statement": "zz"}, "not a confirmation"),
    ]:
        with pytest.raises(RushmoreError, match=cause):
            verify(service.deployment, sound | change)


def test_another_apps_signed_word_is_no_confirmation(service, ward):
    asked = ward.ask()
    fetched = ward.fetch()
    ward.answer(fetched=fetched)
    sound, ward.device.app = ward.result(asked), "keypad"
    message = abi.Statement.unpack(bytes.fromhex(sound["statement"])).message
    with pytest.raises(RushmoreError, match="not from a shielded rushmore-confirm"):
        verify(service.deployment, sound | {"statement": ward.device.state(fetched, message).hex()})


def test_an_answer_counts_once_in_time_and_for_its_own_text_and_device(service, ward):
    asked, neighbour = ward.ask(), Ward(service)
    neighbour.ask()
    assert neighbour.answer(nonce=bytes.fromhex(asked["nonce"])) == 0
    assert ward.answer(text_hash=sha256(b"Give 50 mg?").digest()) == 0
    first, second = ward.fetch(), ward.fetch()
    assert (ward.answer(abi.ConfirmChoice.DECLINED, first), ward.answer(fetched=second)) == (1, 0)
    assert ward.result(asked)["answer"] == "declined"
    with pytest.raises(RushmoreError, match="has been used"):
        ward.ask(nonce=asked["nonce"])

    asked = ward.ask(timeout=2)
    late = ward.fetch()
    time.sleep(2)
    assert (ward.answer(fetched=late), ward.result(asked)["answer"]) == (0, "timed out")


def test_a_lost_reply_can_be_asked_for_again_and_a_revoked_device_is_not_heard(service, ward):
    ward.ask()
    fetched = ward.fetch()
    body = ward.device.message(fetched, b"")
    assert send(service.url, "/v1/tell", body) == send(service.url, "/v1/tell", body)
    with pytest.raises(RushmoreError, match="has had its message"):
        ward.answer(fetched=fetched)
    fetched = ward.fetch()
    service.admin.revoke_device(ward.name)
    with pytest.raises(RushmoreError, match="revoked"):
        ward.answer(fetched=fetched)


def test_the_caller_does_not_believe_a_service_that_gives_an_old_approval(
    service, ward, monkeypatch
):
    asked = ward.ask()
    ward.answer()
    old = ward.result(asked)
    monkeypatch.setattr(service.admin, "call", lambda *_: old)
    with pytest.raises(RushmoreError, match="another prompt"):
        service.admin.confirm(TEXT, ward.name)


def test_it_times_out_with_no_device_and_http_needs_the_token(service, ward, capsys):
    assert run(service, "confirm", TEXT, "--device", ward.name, "--timeout", 1) == 4
    assert capsys.readouterr().out == "timed out\n"
    *_, entry = service.admin.audit()
    assert (entry["event"], entry["detail"]["answer"]) == ("confirmation", "timed out")
    asked = {"text": TEXT, "device": ward.name}
    assert (
        httpx.post(f"{service.url}/v1/admin/confirm", json=asked, trust_env=False).status_code
        == 401
    )


def test_bad_requests_name_their_cause(service, ward):
    service.deployment.enrol("half", bytes(range(32)))
    service.admin.enrol("half")
    for fields, cause in [
        ({"device": "nowhere"}, "no device is enrolled"),
        ({"device": "half"}, "identity --full"),
        ({"timeout": 0}, "from 1 to"),
        ({"nonce": "12"}, "64 hex digits"),
        ({"text": None}, "`text` is missing"),
        ({"text": "\u202e"}, "RIGHT-TO-LEFT OVERRIDE"),
    ]:
        with pytest.raises(RushmoreError, match=cause):
            ward.ask(**fields)


def test_text_is_the_same_however_it_was_saved():
    assert prepare("\ufeffNguye\u0302\u0303n\r\nbed 4 \r\n") == "Nguyễn\nbed 4"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        *((f"5{c}0 mg", "could disguise") for c in "\0\b\t\r\x1b\x85\xad\u200b\u200a\u202e\u2066"),
        *((f"5{c}0 mg", "could disguise") for c in "\u2028\u0338\u20dd\ufe0f\ud800\U000e0041"),
        ("给 5 mg", "font lacks"),
        (" \n\xa0", "is empty"),
        ("x " * 513, "over the limit"),
        ("x" * 100_000, "over the limit"),
        ("W" * 60, "wider than the prompt"),
        ("Approve?" + "\n" * 11 + "and more", "needs 12 lines"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_text_that_could_mislead_or_be_cut_is_refused(given, cause):
    with pytest.raises(RushmoreError, match=cause):
        prepare(given)
