"""Homework to files on disk."""

from pathlib import Path

from causal_demo.classroom.homework import Homework
from causal_demo.errors import DataError


def save(homework: Homework, archive: Path, key: Path) -> None:
    """Only its owner can read the key. An earlier key may be the only one, so none is replaced."""
    if archive.resolve() == key.resolve():
        raise DataError("The archive and the key need a file each. Change --archive or --key.")
    outputs = [(key, homework.key, 0o600), (archive, homework.archive, 0o666)]
    try:
        for path, content, _ in outputs:
            if path.exists() and path.read_bytes() != content:
                raise DataError(
                    f"“{path}” exists and holds something else. "
                    "Move it, or choose other names with --archive and --key."
                )
        for path, content, mode in outputs:
            path.touch(mode)
            path.write_bytes(content)
    except OSError as error:
        raise DataError(
            f"Cannot write “{error.filename or path}”: {error.strerror}. Choose another place."
        ) from None
