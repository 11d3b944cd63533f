"""Modules on the board: the SDK's whole interface, and that a fault ends only its own instance."""

import hashlib
import random
import shlex
import signal
import struct
from dataclasses import dataclass

import numpy as np
import pytest
from linked_apps import Workshop
from nacl.public import PrivateKey
from nacl.signing import SigningKey, VerifyKey

from rushmore import abi, api, revocations, signature
from rushmore.darkroom.history import receipt_key
from rushmore.modules.signed import SignedModule
from rushmore.service.running import scratch_copy
from rushmore_board import paths
from rushmore_board.common import headers

# The one instance that is always there.
TOUCH_DRIVER = 1
SUBJECT, ROGUE = paths.GUEST / "subject-module", paths.GUEST / "rogue-module"
DEPLOYMENT = api.Deployment(paths.DEFAULT_DEPLOYMENT)
NAMES = "subject", "rogue", "hasty", "trial", "lender"


@dataclass
class Bench(Workshop):
    def module(self, name: str, options: str = "", source=SUBJECT, load=True) -> SignedModule:
        words = ["sign-module", source, "--name", name, "-o", f"{name}.rmm", *options.split()]
        done = self.rushmore(*words)
        assert done.returncode == 0, done.stderr
        self.put(f"{name}.rmm")
        if load:
            self.board.run(f"rushmore-device load {name}.rmm", check=True)
        return SignedModule.read(self.folder / f"{name}.rmm")

    def calls(self, steps: str, app: str = "caller") -> list[str]:
        return self.lines(app, *shlex.split(steps))

    def outputs(self, steps: str) -> list[bytes]:
        status, _, *outputs = self.calls(steps)[-1].split()
        assert status == "OK"
        return [bytes.fromhex(output) for output in outputs]

    def counters(self) -> dict[str, int]:
        lines = self.board.run("rushmore-status", check=True).text.splitlines()
        return {name: int(value) for name, value, *_ in map(str.split, lines)}

    def device(self, command: str) -> str:
        return self.board.run(f"rushmore-device {command}").output


def equip(board, folder) -> Bench:
    bench, modules = Bench(board, folder), " ".join(f"--module {name}" for name in NAMES)
    bench.sign("caller", modules, paths.GUEST / "module-caller")
    bench.sign("unshielded", f"{modules} --unshielded", paths.GUEST / "module-caller")
    bench.module("subject", "--draw --read")
    bench.module("rogue", "--time-limit 600000 --callable --draw --read", ROGUE)
    return bench


@pytest.fixture(scope="module")
def bench(board, tmp_path_factory):
    return equip(board, tmp_path_factory.mktemp("modules"))


@pytest.mark.parametrize(("app", "shielded"), [("caller", 1000), ("unshielded", 0)])
def test_an_entry_point_gets_words_and_buffers_and_keeps_its_variables(bench, app, shielded):
    large = random.Random(1).randbytes(3_000_001)
    (bench.folder / "large").write_bytes(large)
    bench.put("large")
    sums = np.frombuffer(large + bytes(4), np.uint8).reshape(-1, 5).sum(0) + np.array(
        [1, 2, 3, 0, 0]
    )
    steps = "+subject count count,w=10,w=0,w=0,w=20 who,out=40 add,hex=010203,file=large,out=5"
    assert bench.calls(f"{steps} add,w=73,in=a,out=1 - +subject count", app) == [
        "OK 101",
        "OK 132",
        f"OK {ord('e') + shielded} {b'files'.hex()}",
        f"OK 0 {sums.astype(np.uint8).tobytes().hex()}",
        "E_BAD_ARGUMENT 0",
        "OK 101",
    ]


def test_only_listed_modules_and_entry_points_can_be_called(bench):
    bench.module("trial", "--entry count --entry add --memory 1")
    steps = "+trial count who,out=40 nothing add,out=2000000"
    assert bench.calls(steps) == ["OK 101", *["E_NO_ENTRY 0"] * 2, "E_MODULE_MEMORY 0"]
    assert "E_SERVICE_DENIED" in bench.run("caller", "+faces-labels").output
    assert "E_NO_SERVICE" in bench.run("caller", "+lender").output


@pytest.mark.parametrize("app", ["caller", "unshielded"])
def test_a_module_calls_out_to_its_app(bench, app):
    steps = (
        "+subject call_out,w=0,w=5,in=abc,out=8 call_out,w=0,in=abc,out=2 call_out,w=1,in=,out=0"
    )
    expected = [f"OK 1005 {b'cba'.hex()}", "E_TOO_LARGE 0", "E_CALL_OUT 0", "OK 101"]
    assert bench.calls(f"{steps} count", app) == expected


def test_saved_data_is_loaded_deleted_and_never_in_the_plain(bench):
    board, secret = bench.board, "a-secret-of-the-module"
    assert bench.calls(f"+subject load,out=64 save,in={secret}") == ["E_NOT_SAVED 0", "OK 0"]
    [name] = board.run("ls /mnt/modules/subject").text.split()
    stored = board.read_file(path := f"/mnt/modules/subject/{name}")
    assert len(stored) == len(secret) + 48 and secret.encode() not in stored
    bench.module("subject", "--draw --read --module-version 2")
    assert bench.outputs("+subject load,out=64") == [secret.encode()]
    assert bench.calls("+subject load,out=4") == ["E_TOO_LARGE 0"]

    bench.calls("+subject save,w=1,in=something-else")
    [other] = set(board.run("ls /mnt/modules/subject").text.split()) - {name}
    swapped = board.read_file(f"/mnt/modules/subject/{other}")
    for wrong in (stored[:-1] + bytes([stored[-1] ^ 1]), stored[:20], swapped):
        board.write_file(path, wrong)
        assert bench.calls("+subject load,out=64") == ["E_BAD_TAG 0"]
    assert bench.calls("+subject remove remove load,out=64") == ["OK 0", *["E_NOT_SAVED 0"] * 2]


def test_only_that_module_on_that_device_opens_what_it_has_encrypted(bench, boot, tmp_path):
    plain = b"benign"
    [first], [second] = (bench.outputs("+subject encrypt,in=benign,out=54") for _ in range(2))
    assert first != second and plain not in first
    steps = f"decrypt,hex={first.hex()},out=6"
    assert bench.outputs(f"+subject {steps}") == [plain]
    bench.module("trial")
    assert bench.calls(f"+trial {steps}") == ["E_BAD_TAG 0"]
    assert equip(boot(), tmp_path).outputs(f"+subject {steps}") == [plain]
    elsewhere = equip(boot(state=tmp_path / "another device"), tmp_path)
    assert elsewhere.calls(f"+subject {steps}") == ["E_BAD_TAG 0"]


def test_signatures_agree_with_another_library(bench):
    key = SigningKey(bytes(range(32)))
    signed, public = key.sign(b"text").signature, bytes(key.verify_key)
    assert bench.outputs(f"+subject sign,in=text,out=64,out=32,hex={bytes(key).hex()}") == [
        signed,
        public,
    ]
    own, own_key = bench.outputs("+subject sign,in=text,out=64,out=32")
    VerifyKey(own_key).verify(b"text", own)
    checks = (
        f"verify,in={text},hex={signed.hex()},hex={public.hex()}" for text in ("text", "next")
    )
    assert bench.calls(" ".join(["+subject", *checks])) == ["OK 1", "OK 0"]
    assert len({*bench.calls("+subject random,out=16 random,out=16 - +subject random,out=16")}) == 3


def test_the_device_vouches_for_what_a_module_says(bench):
    module = bench.module("trial", "--module-version 1 --read")
    [packed] = bench.outputs(f"+trial attest,in={'k' * 32},out=176")
    assert signature.is_valid(packed, receipt_key(DEPLOYMENT, "emulated"))
    word = abi.Attestation.unpack(packed)
    who = abi.ModuleIdentity(name=b"trial", hash=module.hash, version=1, flags=abi.MODULE_READ)
    assert (word.magic, word.module, word.data) == (abi.ATTESTATION_MAGIC, who.pack(), b"k" * 32)
    assert f"trial            1    {module.hash.hex()} read\n" in bench.device("modules")


def test_linux_never_sees_the_code_of_a_module_that_is_for_one_device(boot, tmp_path):
    bench, recipe = Bench(boot(), tmp_path), b"eleven herbs and spices"
    bench.sign("caller", "--module subject", paths.GUEST / "module-caller")
    module = bench.module("subject", "--device emulated")
    assert bench.calls("+subject who,w=7,out=40")[0].startswith(f"OK {1000 + ord('h')}")
    plain = bench.module(
        "trial", "--device " + bytes(PrivateKey.generate().public_key).hex(), load=False
    )
    assert "E_MODULE_ELSEWHERE" in bench.device("load trial.rmm")
    assert recipe not in module.pages + plain.pages and not bench.board.search_ram(recipe)
    bench.module("trial")
    assert bench.board.search_ram(recipe)


def test_a_shielded_apps_buffers_never_reach_linux(bench):
    # The secret is made in the module, so that Linux has it only if it leaks.
    halves = random.Random(2).randbytes(32), random.Random(3).randbytes(32)
    for app, leaks in (("caller", False), ("unshielded", True)):
        secret = bytes((a + b + leaks) % 256 for a, b in zip(*halves, strict=True))
        parts = ",".join(f"hex={part.hex()}" for part in (*halves, bytes([leaks] * 32)))
        with bench.start(app, "+subject", f"add,{parts},out=32", "wait") as job:
            assert secret.hex() in job.wait_for("waiting").text
            assert bool(bench.board.search_ram(secret)) == leaks


@pytest.mark.parametrize("zoom", [1, 2, 3])
def test_a_module_draws_text_that_is_sealed_for_its_app(bench, zoom):
    text = "Żółć Ωμέγα Жуков Nguyễn"
    api.seal_data(text.encode(), bench.folder / "name.rsm", api.recipient(DEPLOYMENT, app="files"))
    bench.put("name.rsm")
    digest = hashlib.sha256((bench.folder / "name.rsm").read_bytes()[:64]).hexdigest()
    label = f"label,w={zoom},hex={digest},file=name.rsm"
    with bench.start("caller", "+subject", label, "wait") as job:
        assert job.wait_for("waiting").text.startswith("OK")
        panel = bench.board.screenshot()
    panel.save(paths.OUT / f"test/module-text-{zoom}.png")
    assert panel.getbbox() == (40, 60, 40 + zoom * (6 * len(text) + 4), 60 + zoom * 16)
    assert np.asarray(panel).max() > 200
    for rights in ("--draw", "--read", ""):
        bench.module("trial", rights)
        assert bench.calls(f"+trial {label}") == ["E_MODULE_DENIED 0"]


def test_a_module_cannot_use_its_apps_own_rights(bench):
    bench.sign(
        "reader", "--module rogue --draw --read --write stdout", paths.GUEST / "module-caller"
    )
    draw = abi.DrawArgs(address=0x10000, width=8, height=8, view=abi.View(zoom=1).pack()).pack()
    asked = (abi.Command.DRAW, draw), (abi.Command.READ_PLAIN, abi.PlainArgs().pack())
    steps = " ".join(f"ask_core,w={command:d},hex={args.hex()}" for command, args in asked)
    assert bench.calls(f"+rogue {steps}", "reader") == ["E_MODULE_DENIED 0"] * 2


FAULTS = {
    "null": "peek,w=0",
    "firmware": f"peek,w={headers.OPTEE_RAM_BASE}",
    "firmware's variables": f"poke,w={headers.OPTEE_RAM_BASE + 0x400000}",
    "the secure world's upper half": "peek,w=0x80000000",
    "a device": "poke,w=0x02600000",
    "the shield's RAM": f"peek,w={headers.SHIELD_RAM_BASE}",
    "the shared pool": f"peek,w={headers.SHARED_POOL_BASE}",
    "an app's addresses": f"peek,w={abi.SHIELD_RUNTIME}",
    "memory that nobody has lent": f"peek,w={abi.MODULE_LENT}",
    # It has a little over 2 MiB of its own, and 8 for scratch.
    "past its memory": f"poke,w={abi.MODULE_BASE + (11 << 20)}",
    "its own code": f"poke,w={abi.MODULE_BASE}",
    "its stack as code": f"jump,w={abi.MODULE_STACK}",
    "the firmware's code": f"jump,w={headers.OPTEE_RAM_BASE}",
    "a stack overflow": "recurse",
    "an SMC": "instruction,w=0",
    "the MMU's registers": "instruction,w=1",
    "an unaligned load": "instruction,w=2",
}


def test_a_fault_ends_only_that_instance_and_leaks_no_page(bench):
    bench.calls("+rogue tell,out=1")
    before = bench.counters()
    with bench.start("caller", "+rogue", "keep,in=mine", "wait", "tell,out=4") as bystander:
        bystander.wait_for("waiting")
        steps = " ".join(f"keep,in=x {step} tell,out=1" for step in FAULTS.values())
        lines = bench.calls(f"+rogue {steps}")
        outcomes = dict(zip(FAULTS, zip(lines[1::3], lines[2::3], strict=True), strict=True))
        assert outcomes == dict.fromkeys(FAULTS, ("E_MODULE_FAULT 0", "OK 0 00"))
        bystander.signal(signal.SIGUSR1)
        assert bystander.wait().text.endswith(f"OK 0 {b'mine'.hex()}\n")
    after = bench.counters()
    assert after["instances_ended"] == before["instances_ended"] + len(FAULTS)
    assert (after["instances"], after["shield_pages"]) == (TOUCH_DRIVER, before["shield_pages"])


def test_a_loop_ends_at_the_time_limit(bench):
    bench.module("hasty", "--time-limit 100", ROGUE)
    expected = ["E_MODULE_TIMEOUT 0", "E_MODULE_TIMEOUT 0", "OK 0 00"]
    assert bench.calls("+hasty loop loop,w=1 tell,out=1") == expected


def test_linux_runs_on_the_only_core_while_a_module_loops_and_can_unload_it(boot, tmp_path):
    bench = equip(boot(cores=1), tmp_path)
    with bench.start("caller", "+rogue", "tell,out=1", "loop", "tell,out=1") as job:
        job.wait_for("OK")
        assert bench.calls("+subject count") == ["OK 101"]
        assert not job.ended and bench.device("unload rogue") == ""
        assert job.wait().text.splitlines()[1:] == ["E_MODULE_ENDED 0", "E_NO_SERVICE 0"]
    assert bench.counters()["instances"] == TOUCH_DRIVER


def test_an_app_hears_that_its_instance_is_gone_even_during_a_call_out(bench):
    bench.module("trial")
    with bench.start("caller", "+trial", "count", "call_out,w=2,in=,out=0", "count") as job:
        job.wait_for("waiting")
        bench.board.run(
            "rushmore-device unload trial && rushmore-device load trial.rmm", check=True
        )
        job.signal(signal.SIGUSR1)
        assert job.wait().text.splitlines() == ["OK 101", "waiting", "E_MODULE_ENDED 0", "OK 101"]


def test_a_module_that_takes_too_much_memory_ends_alone(bench):
    bench.module("trial", "--memory 120 --lend 128 --time-limit 600000", ROGUE)
    steps = f"+subject count +trial fill,w={100 << 20} tell,out=1 +subject count"
    assert bench.calls(steps) == ["OK 101", "E_MODULE_ENDED 0", "OK 0 00", "OK 102"]


def test_a_module_lends_memory_to_one_that_it_calls_and_outlives_its_faults(bench):
    lender, lent = bench.module("lender", "--lend 4"), abi.MODULE_LENT
    rogue, subject = (
        SignedModule.read(bench.folder / f"{n}.rmm").hash for n in ("rogue", "subject")
    )
    steps = [
        (f"relay,hex={rogue.hex()},in=peek,w={lent}", "OK 14"),
        (f"relay,hex={rogue.hex()},in=poke,w={lent},w=50", "OK 50"),
        (f"relay,hex={rogue.hex()},in=peek,w={lent + (3 << 20)}", "OK 7"),
        (f"relay,hex={rogue.hex()},in=peek,w={lent + (4 << 20)}", "E_MODULE_FAULT 0"),
        (f"relay,hex={rogue.hex()},in=peek,w={lent}", "OK 14"),
        (f"relay,hex={subject.hex()},in=count", "E_MODULE_DENIED 0"),
        (f"relay,hex={lender.hash.hex()},in=count", "E_MODULE_DENIED 0"),
        (f"relay,hex={'00' * 32},in=count", "E_NO_SERVICE 0"),
        ("count", "OK 101"),
        (f"+rogue peek,w={lent}", "E_MODULE_FAULT 0"),
        (f"+subject relay,hex={rogue.hex()},in=tell", "E_MODULE_DENIED 0"),
    ]
    before = bench.counters()["shield_pages"]
    assert bench.calls(" ".join(["+lender", *(s for s, _ in steps)])) == [e for _, e in steps]
    assert bench.counters()["shield_pages"] == before


def test_the_loader_names_why_it_refuses(bench):
    module = bench.module("trial", "--module-version 5")
    good = module.head + module.pages
    size = abi.ModuleManifest.OFFSETS["time_limit_ms"]
    wrong = {
        "E_BAD_MODULE": [b"", good[:-1], good + b"\0", SUBJECT.read_bytes(), b"X" + good[1:]],
        "E_BAD_SIGNATURE": [good[:size] + struct.pack("<I", 1) + good[size + 4 :]],
        "E_MODULE_CHANGED": [good[:-1] + b"\1"],
    }
    for status, files in wrong.items():
        for content in files:
            bench.board.write_file("/data/wrong.rmm", content)
            assert f"wrong.rmm: {status}" in bench.device("load wrong.rmm")
    bench.module("trial", "--module-version 4", load=False)
    assert "E_TOO_OLD" in bench.device("load trial.rmm")
    assert module.hash.hex() in bench.device("modules")
    assert (bench.device("unload trial"), "E_NO_SERVICE" in bench.device("unload trial")) == (
        "",
        True,
    )


def test_a_pinned_module_goes_only_by_a_signed_request(bench):
    bench.module("trial", "--pinned")
    assert "E_MODULE_PINNED" in bench.device("unload trial")
    assert bench.rushmore("sign-unload", "trial.rmm", "-o", "go").returncode == 0
    bench.put("go")
    assert bench.device("unload --request go") == "" and "trial" not in bench.device("modules")


def test_revoking_ends_a_module_during_a_call(boot, tmp_path):
    bench = equip(boot(), tmp_path)
    keys = scratch_copy(DEPLOYMENT, tmp_path / "keys")
    revocations.revoke(keys, "rogue")
    revocations.revoke(keys, "subject", 2)
    bench.board.put(keys.revocations_path)
    with bench.start("caller", "+rogue", "tell,out=1", "loop") as job:
        job.wait_for("OK")
        bench.board.run("sleep 1; rushmore-device update revocations.rmr", check=True)
        assert job.wait().text.endswith("E_MODULE_ENDED 0\n")
    assert "E_REVOKED" in bench.device("load rogue.rmm")
    assert "E_TOO_OLD" in bench.device("load subject.rmm")
    bench.module("subject", "--module-version 2")


def test_modules_run_on_the_unauthenticated_firmware(boot, tmp_path):
    bench = equip(boot(mode="unauthenticated"), tmp_path)
    steps = "+subject add,hex=01,hex=02,out=1 +rogue peek,w=0"
    assert bench.calls(steps) == ["OK 0 03", "E_MODULE_FAULT 0"]
