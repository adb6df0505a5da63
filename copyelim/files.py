"""Find, read and write users' files."""

from __future__ import annotations

import contextlib
import errno
import fnmatch
import glob
import gzip
import itertools
import os
import stat
import zlib
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from copyelim.errors import CopyelimError
from copyelim.source.limits import MAX_FILE_BYTES

SUFFIXES = (".mlir", ".mlirbc", ".mlir.gz")
_PIECE = 1 << 24


def find_files(patterns: Iterable[str | os.PathLike[str]], exclude: Sequence[str] = ()) -> list[str]:
    """The files that paths, directories and globs name, each once, in a stable order.

    A pattern that matches nothing is kept as it is, so that reading it reports the fault beside the other results.
    `exclude` holds globs for a name or for an absolute path, and applies to what directories and globs hold.
    """
    found: dict[str, str] = {}
    for pattern in (os.fspath(each) for each in patterns):
        for path in _expand(pattern, exclude):
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def _expand(pattern: str, exclude: Sequence[str]) -> list[str]:
    if os.path.isdir(pattern):
        matches = list(_walk(pattern))
    elif os.path.lexists(pattern):
        return [pattern]
    else:
        hits = glob.glob(pattern, recursive=True)
        matches = [path for hit in hits for path in (_walk(hit) if os.path.isdir(hit) else [hit])]
    if not matches:
        return [pattern]
    return sorted(path.removeprefix(f".{os.sep}") for path in matches if not _is_excluded(path, exclude))


def _walk(directory: str) -> Iterator[str]:
    unreadable: list[OSError] = []
    for parent, folders, names in os.walk(directory, onerror=unreadable.append):
        # Hidden folders and virtual environments hold other people's IR.
        folders[:] = [
            name for name in folders if not name.startswith(".") and not os.path.exists(f"{parent}/{name}/pyvenv.cfg")
        ]
        yield from (os.path.join(parent, name) for name in names if name.endswith(SUFFIXES) and name[0] != ".")
    yield from (error.filename for error in unreadable)


def _is_excluded(path: str, exclude: Sequence[str]) -> bool:
    if not exclude:
        return False
    absolute = Path(os.path.abspath(path))
    # Folders above the working directory are not the project's, so a bare name does not match them.
    names = [part for part in Path(os.path.relpath(path)).parts if part != os.pardir]
    candidates = [*names, *map(str, (absolute, *absolute.parents))]
    return any(fnmatch.filter(candidates if os.path.isabs(pattern) else names, pattern) for pattern in exclude)


def anchored(patterns: Iterable[str], root: Path) -> tuple[str, ...]:
    """Make the `exclude` patterns that are paths absolute. Bare names stay, and match anywhere."""
    return tuple(
        os.path.normpath(os.path.join(glob.escape(os.path.abspath(root)), pattern)) if "/" in pattern else pattern
        for pattern in (pattern.rstrip("/") for pattern in patterns)
    )


def project_path(name: str, root: Path | None = None) -> Path:
    """The path from `root`, by default the working directory, of a file under it. Other paths become absolute."""
    path, root = Path(os.path.abspath(name)), root or Path.cwd()
    return path.relative_to(root) if path.is_relative_to(root) else path


def read_file(path: str | os.PathLike[str]) -> bytes:
    """The file's bytes, or an error that names it."""
    try:
        if not os.fspath(path).endswith(".gz"):
            return Path(path).read_bytes()
        with gzip.open(path) as file:
            # One piece past the limit is enough for the reader to refuse the file.
            return b"".join(itertools.islice(iter(lambda: file.read(_PIECE), b""), MAX_FILE_BYTES // _PIECE + 1))
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise CopyelimError(f"{path}: cannot decompress: {error}") from None
    except IsADirectoryError:
        inside = "not a file" if any(_walk(os.fspath(path))) else f"with no {' or '.join(SUFFIXES)} file in it"
        raise CopyelimError(f"{path}: is a directory, {inside}") from None
    except OSError as error:
        raise CopyelimError(f"{path}: cannot read: {error.strerror}") from None


def write_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file in one step, keeping its permissions and any symbolic link to it."""
    if os.fspath(path).endswith(".gz"):
        data = gzip.compress(data, compresslevel=6, mtime=0)
    try:
        existing = os.stat(path) if os.path.exists(path) else None
        if existing and not stat.S_ISREG(existing.st_mode):
            # A device or a pipe, such as /dev/null, must not be replaced.
            Path(path).write_bytes(data)
        elif existing and not os.access(path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        elif os.fspath(path).endswith(os.sep):
            raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
        else:
            _replace(Path(os.path.realpath(path)), data, existing)
    except OSError as error:
        raise CopyelimError(f"{path}: cannot write: {error.strerror}") from None


def _replace(target: Path, data: bytes, existing: os.stat_result | None) -> None:
    scratch = target.with_name(f".copyelim-{os.urandom(6).hex()}.tmp")
    try:
        with open(scratch, "xb") as file:
            if existing:
                if hasattr(os, "chown"):
                    with contextlib.suppress(PermissionError):
                        os.chown(scratch, existing.st_uid, existing.st_gid)
                scratch.chmod(stat.S_IMODE(existing.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
