"""One file of all the CAs that an image trusts: the base's, the lock's and the user's own."""

import re
from pathlib import Path

from trtstack.errors import BadInput
from trtstack.layers.conda import package_files
from trtstack.layers.entries import FILE, Entry
from trtstack.layers.files.base_files import BaseFiles
from trtstack.layers.workbench import Workbench
from trtstack.lock.model import Lock
from trtstack.lock.pins import CondaPackage

BUNDLE = "ssl/ca-bundle.crt"
FOLDER = "usr/local/share/ca-certificates/"
"""Where `files` puts the user's own."""


def packages(lock: Lock) -> list[CondaPackage]:
    return [package for package in lock.conda if package.name == "ca-certificates"][:1]


def bundle_entry(copied: list[Entry], workbench: Workbench, base: BaseFiles) -> Entry:
    bundle = [base.text("etc/ssl/certs/ca-certificates.crt").encode()]
    for package in packages(workbench.lock):
        public = package_files.read(
            workbench.package_file(package), re.compile("(Library/)?ssl/cacert.pem")
        )
        bundle += (entry.content for entry in public if isinstance(entry.content, bytes))
    for entry in copied:
        named = entry.path.startswith(FOLDER) and entry.path.endswith((".crt", ".pem", ".cer"))
        if named and isinstance(entry.content, Path):
            bundle.append(_pem(entry.content))
    return Entry(f"{workbench.target.system.top}/{BUNDLE}", b"\n".join(bundle), mode=FILE)


def _pem(file: Path) -> bytes:
    """Read a certificate as PEM. Windows exports them as DER, or as PEM with a BOM."""
    import ssl  # noqa: PLC0415 (OpenSSL)

    content = file.read_bytes()
    if content.startswith(b"\x30\x82"):
        return ssl.DER_cert_to_PEM_cert(content).encode()
    if (start := content.find(b"-----BEGIN CERTIFICATE-----")) < 0:
        raise BadInput(f"{file} holds no certificate", "Save it in PEM or DER form.")
    return content[start:].replace(b"\r\n", b"\n")
