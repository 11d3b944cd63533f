"""Explains a signed app or module, a sealed file or a revocation list."""

import posixpath
from dataclasses import dataclass, field, replace
from pathlib import Path
from uuid import UUID

from rushmore import abi, files, keyring, revocations, signature
from rushmore.apps import environment, executable, manifest
from rushmore.apps.file_list import FileList
from rushmore.apps.manifest import DEFAULT_SECURE_SERVICE, PAGE_SIZE, Manifest
from rushmore.apps.sign import MAX_FILE_SIZE
from rushmore.content import header as content
from rushmore.content.file import Content, SealedFile
from rushmore.content.grant import Grant
from rushmore.content.stripes import duration_of
from rushmore.deployment import Deployment
from rushmore.errors import RushmoreError, about
from rushmore.keyring import Role
from rushmore.modules import signed as modules
from rushmore.modules.names import name_in


@dataclass
class Report:
    """Labelled lines about one file, and whether it passed every check."""

    title: str
    rows: list[tuple[str, str]] = field(default_factory=list)
    sound: bool = True

    def add(self, label: str, text: object) -> None:
        """Adds a line."""
        self.rows.append((label, str(text)))

    def fault(self, label: str, text: str) -> None:
        """Adds a line, and marks the file as unsound."""
        self.add(label, text)
        self.sound = False


def inspect(path: Path, deployment: Deployment) -> Report:
    """Describes a file of any of those kinds, and checks it against the deployment."""
    with path.open("rb") as file:
        magic = file.read(4)
    explainers = {b"\x7fELF": _app, content.MAGIC: _content, revocations.MAGIC: _revocations}
    explainers |= {modules.MAGIC: _module, keyring.MAGIC: _keyring}
    with about(path):
        if magic not in explainers:
            raise RushmoreError("is not a signed app or module, a sealed file or a revocation list")
        return explainers[magic](path, deployment)


def _signature(report: Report, signed: bytes, deployment: Deployment, role: Role) -> None:
    if not deployment.public_path.exists():
        report.add("signature", f"not checked: {deployment.public_path} is missing; pass -d DIR")
    elif not (key := deployment.keyring().signer_of(signed, role)):
        report.fault(
            "signature", f"NOT this deployment's ({deployment.folder}), or by a revoked key"
        )
    else:
        report.add("signature", f"valid, by this deployment ({deployment.folder})")
        (report.fault if key.has_expired else report.add)("key", f"{key}; expiry: {key.expiry}")


def _keyring(path: Path, deployment: Deployment) -> Report:
    signed = files.read_limited(path, keyring.MAX_SIZE, "a keyring")
    found, report = keyring.unpack(signed, deployment.public_key()), Report("keyring")
    report.add("serial", found.serial)
    for key in found.keys:
        report.add("key", f"{key}; expiry: {key.expiry}")
    return report


def _app(path: Path, deployment: Deployment) -> Report:
    program, signed = manifest.detach(files.read_limited(path, MAX_FILE_SIZE, "an app"))
    if signed is None:
        raise RushmoreError("is not signed, or was stripped afterwards; run `rushmore sign-app`")
    found = Manifest.unpack(signed)
    program, block = manifest.split_file_list(program, signed)
    report = Report("signed app")
    _describe_manifest(report, found)
    if block:
        _describe_files(report, FileList.unpack(block))
    report.add("measurement", signature.digest(signed).hex())
    if change := _change_since_signing(found, program, block):
        report.fault("pages", f"CHANGED since signing: {change}")
    else:
        report.add("pages", f"all {len(found.hashes)} match the manifest")
        if found.shielded:
            _check_shieldable(report, program)
    _signature(report, signed, deployment, Role.APPS)
    rule = revocations.current(deployment).rules.get(found.name)
    if rule and rule.refuses(found.app_version):
        report.fault("REVOKED", str(rule))
    return report


def _module(path: Path, deployment: Deployment) -> Report:
    module, report = modules.SignedModule.read(path), Report("signed module")
    found = module.manifest
    layout, grant = abi.ModuleLayout.unpack(found.layout), abi.Grant.unpack(found.grant)
    report.add("name", module.name)
    report.add("version", found.module_version)
    report.add("hash", module.hash.hex())
    if module.entries:
        report.add("entries", ", ".join(module.entries))
    else:
        report.add("service", UUID(bytes=found.service))
    rights = [name for name, flag in modules.FLAGS.items() if found.flags & flag]
    report.add("rights", ", ".join(rights) or "none")
    if found.device:
        names = {int(number): name for name, number in modules.DEVICES.items()}
        report.add("drives", names.get(found.device, "an unknown device"))
    lent = f", and {layout.lent >> 20} MiB to lend" if layout.lent else ""
    report.add("memory", f"{layout.memory / modules.MIB:.1f} MiB{lent}")
    report.add("time limit", f"{found.time_limit_ms:,} ms")
    device = deployment.device_name(grant.device) or grant.device.hex()
    report.add("encrypted", f"for {device}" if grant.magic else "no")
    if module.has_its_pages():
        report.add("pages", f"all {layout.pages} match the manifest")
    else:
        report.fault("pages", "CHANGED since signing, or cut short")
    _signature(report, module.head, deployment, Role.APPS)
    rule = revocations.current(deployment).rules.get(module.name)
    if rule and rule.refuses(found.module_version):
        report.fault("REVOKED", str(rule))
    return report


def _describe_manifest(report: Report, found: Manifest) -> None:
    report.add("name", found.name)
    report.add("version", found.app_version)
    report.add("area", "{},{},{},{} (X,Y,W,H)".format(*found.rights.area))
    report.add("surfaces", found.rights.surfaces)
    for service in found.rights.secure_services:
        if module := name_in(service.bytes):
            report.add("module", module)
        else:
            is_default = service == DEFAULT_SECURE_SERVICE
            report.add("service", f"{service}{' (default)' if is_default else ''}")
    if found.rights.draw:
        report.add("draws", "its own pixels, as well as sealed content")
    if found.rights.read:
        report.add("reads", "the plain bytes of content that is sealed readable")
    if found.rights.in_front:
        report.add("covers", "the surfaces of other apps")
    report.add("memory", "shielded" if found.shielded else "unshielded: the kernel owns its data")
    for entry in found.environment:
        source = "" if environment.is_pinned(entry) else " (from Linux)"
        report.add("environment", environment.quoted(entry) + source)
    report.add("entry", f"{found.entry:#x}{' (relocatable)' if found.relocatable else ''}")
    report.add("gate", f"{found.gate:#x}" if found.gate else "the runtime's")
    for address, pages, kind in found.segments:
        what = kind.name.lower().replace("_", "-")
        report.add("segment", f"{address:#010x}-{address + pages * PAGE_SIZE:#010x} {what}")


def _describe_files(report: Report, listed: FileList) -> None:
    """What is in a listed folder is counted, and not named."""
    for folder in sorted(listed.folders):
        if posixpath.dirname(folder) not in listed.folders:
            count = sum(name.startswith(f"{folder}/") for name in listed.files)
            report.add("folder", f"{environment.quoted(folder)} ({count} files)")
    for name, file in sorted(listed.files.items()):
        if posixpath.dirname(name) not in listed.folders:
            label = "library" if file.code else "file"
            report.add(label, f"{environment.quoted(name)} ({file.size:,} bytes)")
    for place in sorted([*listed.writable, *(stream.name.lower() for stream in listed.streams)]):
        report.add("may write", environment.quoted(place))


def _check_shieldable(report: Report, program: bytes) -> None:
    """An earlier release's `sign-app` did not check this, and its apps are shielded too."""
    try:
        executable.check_shieldable(executable.load(program))
    except RushmoreError as error:
        report.fault("layout", f"CANNOT run shielded: it {error}")


def _change_since_signing(found: Manifest, program: bytes, block: bytes) -> str | None:
    try:
        now = executable.load(program).with_file_list(block)
    except RushmoreError as error:
        return f"it {error}"
    if (now.segments, now.entry, now.gate) != (found.segments, found.entry, found.gate):
        return "its layout differs; sign it again"
    addresses = (s.address + page * PAGE_SIZE for s in now.segments for page in range(s.pages))
    for address, actual, signed in zip(addresses, now.page_hashes(), found.hashes, strict=True):
        if actual != signed:
            return f"the page at {address:#x} differs; sign it again"
    return None


def _content(path: Path, deployment: Deployment) -> Report:
    sealed = SealedFile(path)
    report = Report("sealed content")
    _describe_content(report, sealed)
    if sealed.issued_grant is None:
        report.add("grant", "none; a device needs one to show this")
        return report
    grant = Grant.unpack(sealed.issued_grant)
    name = deployment.device_name(grant.device)
    report.add("app", grant.app)
    report.add("device", f"{grant.device.hex()} ({name or 'not enrolled here'})")
    if grant.content != sealed.header.digest:
        report.fault("grant", "for OTHER content, or the header was changed")
    else:
        report.add(
            "grant",
            f"expires at {keyring.moment(grant.expires)}" if grant.expires else "never expires",
        )
    _signature(report, sealed.issued_grant, deployment, Role.CONTENT)
    if sealed.header.digest in revocations.current(deployment).contents:
        report.fault("REVOKED", "its digest is on the deployment's list")
    for study in sealed.contents[1:]:
        _check_study(report, study, grant, deployment)
    return report


def _check_study(report: Report, study: Content, first: Grant, deployment: Deployment) -> None:
    issued = study.issued_grant or b""
    is_same = bool(issued) and Grant.unpack(issued) == replace(first, content=study.header.digest)
    if is_same and deployment.public_path.exists():
        is_same = bool(deployment.keyring().signer_of(issued, Role.CONTENT))
    if is_same:
        report.add("study", f"{study.end - study.start:,} bytes, which the same app may read")
    else:
        report.fault("study", "NOT granted to the same app and device by this deployment")


def _describe_content(report: Report, sealed: SealedFile) -> None:
    header = sealed.header
    if header.format is content.Format.FILE:
        report.add("size", f"{header.file_size:,} bytes")
        report.add("format", header.format)
    elif header.is_study:
        report.add("format", "study")
    else:
        _describe_frames(report, sealed)
    report.add("readable", "yes, by an app signed with --read" if header.readable else "no")
    checked = "has no tags" if header.cipher is content.Cipher.VISUAL else "the device checks tags"
    report.add("cipher", f"{header.cipher} ({checked})")
    report.add("digest", header.digest.hex())


def _describe_frames(report: Report, sealed: SealedFile) -> None:
    header = sealed.header
    report.add("size", f"{header.width}x{header.height}")
    report.add("format", header.format)
    if header.format in content.GREY_WHITE:
        report.add("window", "{} to {}".format(*header.window))
    report.add("frames", header.frame_count)
    if header.slice_count > 1:
        report.add("slices", f"{header.slice_count} in each volume")
    if header.frame_count > 1:
        report.add("first frame", f"{duration_of(sealed.sealed_frame(0)) / 1000:g} ms")


def _revocations(path: Path, deployment: Deployment) -> Report:
    signed = files.read_limited(path, revocations.MAX_SIZE, "a revocation list")
    found = revocations.RevocationList.unpack(signed)
    report = Report("revocation list")
    report.add("serial", found.serial)
    for name, rule in found.rules.items():
        report.add("app", f"{name}: {rule}")
    if not found.rules:
        report.add("apps", "none is revoked")
    for digest in sorted(found.contents):
        report.add("content", digest.hex())
    _signature(report, signed, deployment, Role.REVOCATIONS)
    return report
