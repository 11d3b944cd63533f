"""Opens sealed content with PyCryptodome and libsodium, and with none of the package's code."""

import struct
from hashlib import sha256

from Crypto.Cipher import AES, ChaCha20
from Crypto.Protocol import DH, HPKE
from Crypto.Signature import eddsa
from nacl.bindings import crypto_aead_chacha20poly1305_ietf_decrypt, crypto_scalarmult_base
from server_support import DEVICE_SECRET

STRIPE = 32768


def aes(mode):
    def decrypt(text, associated, nonce, key):
        cipher = AES.new(key, mode, nonce=nonce).update(associated)
        return cipher.decrypt_and_verify(text[:-16], text[-16:])

    return decrypt


def visual(text, associated, nonce, key):
    assert text[-16:] == bytes(16)
    return ChaCha20.new(key=key, nonce=nonce).decrypt(text[:-16])


DECRYPT = {
    1: crypto_aead_chacha20poly1305_ietf_decrypt,
    2: aes(AES.MODE_GCM),
    3: aes(AES.MODE_CCM),
    4: visual,
}


def open_independently(
    file: bytes, signer: bytes, frame_size: int, duration_us: int
) -> list[bytes]:
    header, grant, rest = file[:64], file[64:336], file[336:]
    digest = sha256(header).digest()
    verifier = eddsa.new(eddsa.import_public_key(signer), "rfc8032")
    verifier.verify(sha256(grant[:-64]).digest(), grant[-64:])
    assert grant[8:96] == bytes(24) + digest + crypto_scalarmult_base(DEVICE_SECRET)
    key = HPKE.new(
        receiver_key=DH.import_x25519_private_key(DEVICE_SECRET),
        aead_id=HPKE.AEAD.CHACHA20_POLY1305,
        enc=grant[128:160],
        info=grant[:128],
    ).unseal(grant[160:208])
    frames = []
    while rest:
        plain = b""
        for stripe, start in enumerate(range(0, frame_size, STRIPE)):
            end = min(STRIPE, frame_size - start) + 32
            label, text, rest = rest[:16], rest[16:end], rest[end:]
            assert label == struct.pack("<4I", len(frames), stripe, 0, duration_us)
            plain += DECRYPT[header[6]](text, digest + label, label[:12], key)
        frames.append(plain)
    return frames
