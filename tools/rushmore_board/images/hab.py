"""What NXP's Code Signing Tool needs, to sign U-Boot for the boot ROM."""

from ..bootfiles.boot_rom import Loader

COMMANDS = """\
[Header]
Version = 4.1
Hash Algorithm = sha256
Engine = CAAM
Engine Configuration = 0
Certificate Format = X509
Signature Format = CMS

[Install SRK]
File = "crts/srk_table.bin"
Source index = 0

[Install CSFK]
File = "crts/csf_crt.pem"

[Authenticate CSF]

# OP-TEE starts the random generator and claims a job ring, and panics if it cannot.
[Unlock]
Engine = CAAM
Features = MID, RNG

[Install Key]
Verification index = 0
Target index = 2
File = "crts/img_crt.pem"

[Authenticate Data]
Verification index = 2
"""


def blocks(loader: bytes) -> str:
    """The line that says what to sign."""
    parsed = Loader.parse(loader)
    return f'Blocks = {parsed.address:#010x} 0x00000000 {parsed.signed_size:#010x} "u-boot.imx"\n'


def command_file(loader: bytes) -> str:
    """The whole command sequence file (CSF), for keys in crts/ and keys/ beside it."""
    return COMMANDS + blocks(loader)
