"""The service and Debian's Orthanc, each way that a study can go between them."""

import subprocess
from pathlib import Path

import pytest
from hospital_support import new_deployment, sealed_studies, serving

from rushmore.errors import RushmoreError
from rushmore_board import paths
from rushmore_board.neighbours.orthanc import orthanc
from rushmore_board.upstream import host
from rushmore_doubles import crowd, scanner


@pytest.fixture(scope="module")
def pacs(tmp_path_factory):
    with orthanc(tmp_path_factory.mktemp("pacs") / "orthanc") as started:
        yield started


@pytest.fixture(scope="module")
def hospital(pacs, tmp_path_factory):
    deployment = new_deployment(tmp_path_factory.mktemp("hospital"))
    [device], _ = crowd.gather(deployment, 1)
    with serving(deployment, "--dicom-port", 0) as service:
        pacs.know(service.ports["dicom"])
        service.admin.call("rule", {"name": "all", "app": "rushmore-show", "device": "@everyone"})
        yield service, device


def file_in(pacs, folder: Path, **attributes) -> tuple[list, str]:
    images = scanner.slices(3, **attributes)
    for number, image in enumerate(images):
        (folder / str(number)).write_bytes(scanner.encoded(image))
    return images, pacs.upload(*(folder / str(number) for number in range(3)))


def list_it(service, pacs, by_web: bool) -> None:
    web = {"dicomweb": pacs.dicomweb if by_web else None, "port": pacs.dicom_port}
    service.admin.call("sender", {"name": "ORTHANC", "address": "127.0.0.1", **web})


def test_orthanc_listens_on_loopback_alone(pacs):
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    ports = [f"{port:04X}" for port in (pacs.dicom_port, pacs.api.base_url.port)]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1][-4:] in ports]
    assert sorted(listening) == sorted(f"0100007F:{port}" for port in ports)


@pytest.mark.parametrize("way", ["store", "stow", "move", "move-uid", "wado", "wado-uid"])
def test_a_study_comes_from_orthanc(hospital, pacs, tmp_path, way):
    service, device = hospital
    images, study = file_in(pacs, tmp_path, AccessionNumber=way)
    list_it(service, pacs, by_web="wado" in way)
    before = len(list(service.admin.listed("studies")))
    if way == "store":
        pacs.send(study)
    elif way == "stow":
        token = service.admin.call("create-token", {"name": "ORTHANC", "role": "publisher"})[
            "token"
        ]
        server = {
            "Url": f"{service.url}/dicom-web/",
            "HttpHeaders": {"Authorization": f"Bearer {token}"},
        }
        pacs.ask("PUT", "/dicom-web/servers/rushmore", json=server)
        pacs.ask("POST", "/dicom-web/servers/rushmore/stow", json={"Resources": [study]})
    else:
        which = ("--study", images[0].StudyInstanceUID) if "uid" in way else ("--accession", way)
        assert "Received study/" in service.command("pull", "ORTHANC", *which)
    newest, *others = sealed_studies(service)
    fetched = device.fetch(service.url, newest["item"])
    assert [fetched.plain(n) for n in range(3)] == [image.PixelData for image in images]
    assert len(others) == before


@pytest.mark.parametrize("by_web", [False, True])
def test_a_pull_takes_only_the_study_that_is_named(hospital, pacs, tmp_path, by_web):
    service, _ = hospital
    list_it(service, pacs, by_web)
    for patient in ("one", "two"):
        file_in(pacs, tmp_path, AccessionNumber="SHARED", PatientID=patient)
    before = list(service.admin.listed("studies"))
    for accession, cause in (
        ("SHARED", "several patients"),
        ("SHA", "no study"),
        ("S*", "wildcard"),
    ):
        with pytest.raises(RushmoreError, match=cause):
            service.admin.call("pull", {"name": "ORTHANC", "accession": accession})
    assert list(service.admin.listed("studies")) == before


@pytest.mark.long
def test_systemd_accepts_the_unit(tmp_path):
    root, unit = host.unpacked("systemd"), tmp_path / "rushmore.service"
    text = (paths.ROOT / "server/rushmore.service").read_text()
    unit.write_text(text.replace("/usr/local/bin/rushmore", "/bin/true"))
    environment = host.environment(root) | {"SYSTEMD_UNIT_PATH": str(root / "lib/systemd/system")}
    environment["LD_LIBRARY_PATH"] += f":{next(root.glob('usr/lib/*/systemd'))}"
    command = [root / "usr/bin/systemd-analyze", "verify", "--recursive-errors=no", unit]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
