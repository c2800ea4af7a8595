"""Rebuilds the labelled sites from the Debian packages and git repositories that they name."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from .data import LABELS

Reader = Callable[[str], bytes]


def _run(*command: str | Path, folder: Path) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def _debian(source: dict[str, str], scratch: Path) -> Reader:
    package = source["package"]
    try:
        _run("apt-get", "download", f"{package}={source['version']}", folder=scratch)
    except subprocess.CalledProcessError:
        print(f"{package} {source['version']} is gone, so its current version is taken")
        _run("apt-get", "download", package, folder=scratch)
    _run("dpkg-deb", "--extract", next(scratch.glob("*.deb")), "files", folder=scratch)
    return lambda path: (scratch / "files" / path).read_bytes()


def _git(source: dict[str, str], scratch: Path, host: str) -> Reader:
    """Only the labelled pages are downloaded, as some of these repositories are huge."""
    commit = source["commit"]
    _run("git", "init", "--quiet", folder=scratch)
    _run("git", "remote", "add", "origin", f"{host}/{source['repo']}", folder=scratch)
    _run("git", "fetch", "--depth=1", "--filter=blob:none", "origin", commit, folder=scratch)
    return lambda path: _run("git", "cat-file", "blob", f"{commit}:{path}", folder=scratch)


def fetch(labels: Path, folder: Path, git_host: str) -> int:
    """Writes one site into `folder`, and gives the number of its pages that are missing."""
    about, missing = json.loads(labels.read_bytes()), 0
    source = about["source"]
    with tempfile.TemporaryDirectory() as name:
        is_debian = source["type"] == "debian"
        read = _debian(source, Path(name)) if is_debian else _git(source, Path(name), git_host)
        for page in about["pages"]:
            target = folder / page["file"]
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                target.write_bytes(read(page["source_path"]))
            except (FileNotFoundError, subprocess.CalledProcessError):
                missing += 1
    shutil.copy(labels, folder / "site.json")
    return missing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the sites go into DATA/sites")
    parser.add_argument("--only", nargs="+", metavar="SITE")
    parser.add_argument("--labels", type=Path, default=LABELS)
    parser.add_argument("--git-host", default="https://github.com", help="or a mirror's URL")
    arguments = parser.parse_args()
    problems = 0
    for name in arguments.only or sorted(path.stem for path in arguments.labels.glob("*.json")):
        try:
            labels, folder = arguments.labels / f"{name}.json", arguments.data / "sites" / name
            missing = fetch(labels, folder, arguments.git_host)
            problem = f"{missing} pages are missing" if missing else ""
        except subprocess.CalledProcessError as error:
            problem = error.stderr.decode(errors="replace").strip()
        except OSError as error:
            problem = str(error)
        print(f"{name}: {problem or 'done'}")
        problems += bool(problem)
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
