"""What the service does with studies: who gets one, its stripes, the worklist and the log."""

import itertools

import pytest
from dicom_samples import RAMP, make, save

from rushmore import abi
from rushmore.cli import main
from rushmore.content.stripes import FrameCipher
from rushmore.deployment import Deployment
from rushmore.service.errors import Refused
from rushmore.service.running import running
from rushmore_doubles.device import SimulatedDevice, send

NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    deployment = Deployment(folder / "deployment")
    deployment.init()
    scan = save(make(RAMP), folder / "scan")
    with running(deployment) as started:
        started.command("publish", scan, "--id", "scan")
        started.command("publish", scan, "--id", "open", "--readable", "--caption", "Bed 4")
        started.command("publish", scan, "--id", "frames", "--format", "grey16")
        yield started


def granted(service, app, *items, **terms):
    name = f"ward-{next(NUMBERS)}"
    device = SimulatedDevice.enrolled(service.deployment, name, app)
    device.name = name
    service.admin.enrol(name)
    for item in items:
        service.admin.grant(item, app, name, 60, **terms)
    return device


def stripes(service, digest, first=0, count=1):
    asked = abi.StripesRequest(content=digest, first=first, count=count)
    return send(service.url, "/v1/stripes", asked.pack())


def listed(service, device, page=0):
    plain = device.fetch(service.url, f"worklist/{page}", "worklist").plain()
    head = abi.Worklist.unpack(plain)
    rows = abi.WorklistRow.unpack_array(head.rows)[: head.count]
    return head.total, [row.item.rstrip(b"\0").decode() for row in rows], plain


@pytest.mark.parametrize(
    ("app", "item", "part", "is_study"),
    [
        ("rushmore-view", "scan", "study", True),
        ("rushmore-view", "scan", "frames", False),
        ("rushmore-view", "frames", "study", False),
        ("rushmore-show", "scan", "captioned", False),
        ("rushmore-show", "scan", "rescaled", True),
        ("rushmore-show", "open", "captioned", True),
        ("other", "scan", "study", False),
        ("other", "open", "study", True),
    ],
)
def test_a_study_goes_only_to_a_viewer_or_of_a_readable_item(service, app, item, part, is_study):
    header = granted(service, app, item).fetch(service.url, item, part).header
    assert header.is_study == is_study
    assert header.readable == (is_study or item == "open")


def test_stripes_come_sealed_and_only_to_whoever_knows_the_digest(service):
    device = granted(service, "rushmore-view", "scan")
    fetched, frames = (device.fetch(service.url, "scan", part) for part in ("study", "frames"))
    digest, count = fetched.header.digest, fetched.header.frame_count
    sealed = stripes(service, digest)
    assert b"Lovelace" not in sealed + fetched.file
    assert b"Lovelace" in FrameCipher(fetched.header, fetched.key).open(0, sealed)
    assert len(stripes(service, digest, 0, count)) == count * abi.SEALED_STRIPE_SIZE
    refusals = set()
    for named in (bytes(32), frames.header.digest):
        with pytest.raises(Refused) as refusal:
            stripes(service, named)
        refusals.add(str(refusal.value))
    assert len(refusals) == 1
    for first, many in [(0, 0), (0, 33), (count, 1), (count - 1, 2), (2**32 - 1, 2)]:
        with pytest.raises(Refused):
            stripes(service, digest, first, many)


def test_stripes_come_while_any_item_has_that_study(service, tmp_path):
    scan, sealed = save(make(RAMP), tmp_path / "scan"), tmp_path / "scan.rsm"
    seal = ("-d", service.deployment.folder, "seal", scan, "--for-service", "-o", sealed)
    assert main(list(map(str, seal))) == 0
    ids = ("twin-1", "twin-2", "twin-3")
    for item in ids:
        service.command("publish", sealed, "--id", item)
    device = granted(service, "rushmore-view", *ids)
    [digest] = {device.fetch(service.url, item, "study").header.digest for item in ids}
    wanted = stripes(service, digest)
    service.command("delete", "twin-1")
    service.command("publish", scan, "--id", "twin-2", "--replace")
    assert stripes(service, digest) == wanted
    service.command("delete", "twin-3")
    with pytest.raises(Refused, match="no such study"):
        stripes(service, digest)


def test_a_viewing_is_logged_once_with_the_devices_signature(service):
    device = granted(service, "rushmore-view", "scan")
    fetched = device.fetch(service.url, "scan", "study")
    device.tell(service.url, fetched, b"")
    [entry] = [
        e for e in service.admin.audit() if (e["event"], e["device"]) == ("viewed", device.name)
    ]
    assert (entry["item"], entry["detail"]["statement"]) == (
        "scan",
        device.state(fetched, b"").hex(),
    )


def test_a_worklist_has_just_what_is_granted_to_that_build_on_that_device(service):
    granted(service, "rushmore-view", "scan", "open", "frames")
    device = granted(service, "rushmore-view")
    assert listed(service, device)[:2] == (0, [])
    empty_size = len(listed(service, device)[2])
    service.admin.grant("open", "other", device.name, 60)
    service.admin.grant("open", "rushmore-view", device.name, 60, "ab" * 32)
    for item in ("scan", "frames"):
        service.admin.grant(item, "rushmore-view", device.name, 60)
    total, items, plain = listed(service, device)
    assert (total, items, plain.count(b"Lovelace"), len(plain)) == (
        2,
        ["frames", "scan"],
        1,
        empty_size,
    )
    assert listed(service, device, 1)[:2] == (2, [])
    service.admin.withdraw("scan", "rushmore-view", device.name)
    assert listed(service, device)[1] == ["frames"]


def test_a_worklist_names_no_patient_to_an_app_that_may_not_read_the_study(service):
    _, items, plain = listed(service, granted(service, "other", "scan"))
    assert items == ["scan"] and b"Lovelace" not in plain


def test_no_worklist_for_a_stranger_an_unshielded_app_or_a_revoked_device(service):
    unshielded, revoked = (
        granted(service, "rushmore-view", "scan", allow_unshielded=True) for _ in range(2)
    )
    unshielded.shielded = False
    service.admin.revoke_device(revoked.name)
    stranger = SimulatedDevice(service.deployment, "rushmore-view")
    for device, cause in (
        (unshielded, "unshielded"),
        (revoked, "revoked"),
        (stranger, "not enrolled"),
    ):
        with pytest.raises(Refused, match=cause):
            listed(service, device)
