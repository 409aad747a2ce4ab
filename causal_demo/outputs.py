"""Writing files so that a failure destroys nothing: each is whole, or as it was before."""

import errno
import os
import secrets
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from causal_demo.errors import DataError


class Output(NamedTuple):
    path: Path
    content: bytes
    # For a new file. One that is replaced keeps its permissions.
    mode: int = 0o666


def check_outputs(paths: Mapping[str, Path | None], source: Path) -> None:
    """Refuse, before any slow work, what could not be written or would overwrite `source`.

    Each path is under the option that names it.
    """
    taken = {_identity(source): f"the input, “{source}”"}
    for option, path in paths.items():
        if path is None:
            continue
        with _naming(path):
            if path.is_dir():
                raise OSError(errno.EISDIR, "It is a folder")
            if path.exists() and not path.is_file():
                continue
            if (identity := _identity(path)) in taken:
                raise DataError(
                    f"{option} “{path}” would overwrite {taken[identity]}: they are one file. "
                    f"Give {option} another name."
                )
            taken[identity] = option
            if not _stream(path):
                with _draft(Output(path, b"")):
                    pass


def write_outputs(*outputs: Output) -> None:
    """No file is replaced until the content of all is safely on disk. A link stays a link."""
    with ExitStack() as stack:
        drafts = {}
        for output in outputs:
            with _naming(output.path):
                if stream := _stream(output.path):
                    with open(stream, "wb", closefd=isinstance(stream, Path)) as file:
                        file.write(output.content)
                else:
                    drafts[output.path] = stack.enter_context(_draft(output))
        for path, draft in drafts.items():
            with _naming(path):
                draft.replace(_behind_links(path))


@contextmanager
def _draft(output: Output) -> Iterator[Path]:
    """The content in a hidden file beside its target, since only there is a rename atomic."""
    target, old = _behind_links(output.path), _status(output.path)
    if old and not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "It is read-only")
    if not target.parent.is_dir():
        raise OSError(errno.ENOENT, f"There is no folder “{target.parent}”")
    draft = target.with_name(f".causal-demo-{secrets.token_hex(8)}")
    try:
        draft.touch(0o600 if old else output.mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(output.content)
            file.flush()
            os.fsync(file.fileno())
        if old:
            # Windows and some file systems have no owners, and only root may give a file away.
            for owner, group in ((-1, old.st_gid), (old.st_uid, -1)):
                with suppress(AttributeError, OSError):
                    os.chown(draft, owner, group)
            with suppress(PermissionError):
                draft.chmod(stat.S_IMODE(old.st_mode))
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _stream(path: Path) -> int | Path | None:
    """Where to write directly, if `path` is a pipe, a device or this process's own output."""
    if (status := _status(path)) is None:
        return None
    for descriptor in (1, 2):
        with suppress(OSError):
            if status.st_ino and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return None if stat.S_ISREG(status.st_mode) and status.st_nlink else path


def _identity(path: Path) -> object:
    """The same for all names of one file, whether or not it exists yet."""
    with suppress(OSError):
        status = path.stat()
        if status.st_ino:
            return status.st_dev, status.st_ino
    return _behind_links(path)


def _status(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except FileNotFoundError:
        return None


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        step = "Make room, or choose another place." if is_full else "Choose another place."
        raise DataError(f"Cannot write “{path}”: {error.strerror}. {step}") from None
