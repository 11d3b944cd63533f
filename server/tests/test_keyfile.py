"""Key files: those of release 0.1, and those that an editor has saved."""

from pathlib import Path

import pytest
from nacl.bindings import crypto_scalarmult_base
from nacl.signing import SigningKey

from rushmore import certificates, keyfile
from rushmore.errors import RushmoreError

SEED = bytes(range(1, 33))
KEY = crypto_scalarmult_base(SEED)
RECEIPT_KEY = bytes(SigningKey(SEED).verify_key)

# Spelt out, so that they stay as that release wrote them whatever becomes of the writers.
RELEASED = {
    "signer.key": (f"rushmore-signer-key 1\n{SEED.hex()}\n", keyfile.read_signer, SEED),
    "store.key": (f"rushmore-service-secret 1\n{SEED.hex()}\n", keyfile.read_secret, SEED),
    "ward.pub": (f"{KEY.hex()}\n", keyfile.read_public, KEY),
    "identity": (f"{KEY.hex()}\n", keyfile.read_identity, (KEY, None)),
    "full identity": (
        f"{KEY.hex()}\n# receipt-key {RECEIPT_KEY.hex()}\n",
        keyfile.read_identity,
        (KEY, RECEIPT_KEY),
    ),
}


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_file_opens_whole_also_after_an_editor_saved_it(tmp_path, name):
    text, read, expected = RELEASED[name]
    for saved in (
        text,
        "\ufeff# Zoë's\r\n" + text.replace("\n", " \r\n"),
        text.replace("\n", "\r"),
    ):
        (tmp_path / name).write_bytes(saved.encode())
        assert read(tmp_path / name) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("name", RELEASED)
def test_another_encoding_is_refused_with_what_to_do(tmp_path, name, encoding):
    text, read, _ = RELEASED[name]
    (tmp_path / name).write_bytes(f"# Ward 3\n{text}".encode(encoding))
    with pytest.raises(RushmoreError, match=f"{name}: is not UTF-8 text.*save it as UTF-8"):
        read(tmp_path / name)


@pytest.mark.parametrize("label", ["receipt-key", "Receipt-Key:", "# receipt-key"])
def test_enrol_certifies_the_receipt_key(rushmore, label):
    Path("ward.txt").write_text(f"{KEY.hex()}\n{label} {RECEIPT_KEY.hex()} # bed 2\n")
    rushmore("enrol", "ward.txt")
    certificate = Path("deployment/devices/ward.crt").read_bytes()
    assert certificates.check(rushmore.deployment, certificate) == ("ward", KEY, RECEIPT_KEY, False)


@pytest.mark.parametrize("label", ["receipt-key", "# receipt-key"])
def test_a_damaged_receipt_key_is_never_left_out(rushmore, label):
    Path("ward.txt").write_text(f"{KEY.hex()}\n{label} {RECEIPT_KEY.hex()[:-1]}\n")
    assert "receipt-key that is not 64 hex digits" in rushmore.refuses("enrol", "ward.txt")
