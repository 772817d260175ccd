"""A wheel index and a conda channel on a FileServer, holding releases that a test makes up."""

import hashlib
import io
import json
import tarfile
import zipfile
from collections import defaultdict


def _metadata(name, version, requires):
    lines = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}"]
    return "\n".join([*lines, *(f"Requires-Dist: {spec}" for spec in requires)]) + "\n"


def wheel(name, version, requires=(), tag="py3-none-any", body="", files=None):
    """A wheel's file name and bytes. It holds `files`, or else one module with `body`."""
    stem, out = f"{name.replace('-', '_')}-{version}", io.BytesIO()
    members = {
        **(files or {f"{name.replace('-', '_')}.py": body}),
        f"{stem}.dist-info/METADATA": _metadata(name, version, requires),
        f"{stem}.dist-info/WHEEL": f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n",
        f"{stem}.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(out, "w") as archive:
        for path, text in members.items():
            archive.writestr(zipfile.ZipInfo(path), text)
    return f"{stem}-{tag}.whl", out.getvalue()


class WheelIndex:
    def __init__(self, server, name="simple", hashes=True):
        self.url = f"{server.url}/{name}/"
        self._server, self._name, self._hashes = server, name, hashes
        self._links = defaultdict(list)

    def add(self, name, version, requires=(), **how):
        """Publish a wheel, and return its Download."""
        return self._publish(name, *wheel(name, version, requires, **how))

    def add_sdist(self, name, version, requires=(), files=None):
        out = io.BytesIO()
        with tarfile.open(fileobj=out, mode="w:gz") as tar:
            for path, text in {
                "PKG-INFO": _metadata(name, version, requires),
                **(files or {}),
            }.items():
                header = tarfile.TarInfo(f"{name}-{version}/{path}")
                header.size = len(text.encode())
                tar.addfile(header, io.BytesIO(text.encode()))
        return self._publish(name, f"{name}-{version}.tar.gz", out.getvalue())

    def _publish(self, project, file, content):
        download = self._server.add(f"{self._name}-files/{file}", content)
        fragment = f"#sha256={download.sha256}" if self._hashes else ""
        self._links[project].append(f'<a href="{download.url}{fragment}">{file}</a>')
        page = "\n".join(self._links[project]).encode()
        self._server.replies[f"/{self._name}/{project}/"] = 200, {"Content-Type": "text/html"}, page
        return download


class CondaChannel:
    """Only the index: enough to solve against, and nothing to install."""

    def __init__(self, server, name="conda-forge"):
        self.url = f"{server.url}/{name}"
        self._server, self._name = server, name
        self._records = {subdir: {} for subdir in ("noarch", "linux-64", "linux-aarch64", "win-64")}
        self._publish()

    def add(self, name, version, depends=(), build="0", subdir="noarch"):
        file = f"{name}-{version}-{build}.conda"
        self._records[subdir][file] = {
            "name": name,
            "version": version,
            "build": build,
            "build_number": 0,
            "depends": list(depends),
            "subdir": subdir,
            "size": 1,
            "md5": hashlib.md5(file.encode()).hexdigest(),
            "sha256": hashlib.sha256(file.encode()).hexdigest(),
        }
        self._publish()

    def _publish(self):
        for subdir, records in self._records.items():
            index = {"info": {"subdir": subdir}, "packages": {}, "packages.conda": records}
            reply = 200, {"Cache-Control": "max-age=0"}, json.dumps(index).encode()
            self._server.replies[f"/{self._name}/{subdir}/repodata.json"] = reply
