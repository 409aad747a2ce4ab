"""Homework to files on disk."""

from contextlib import suppress
from pathlib import Path

from causal_demo.classroom.homework import Homework
from causal_demo.errors import DataError
from causal_demo.outputs import Output, write_outputs


def save(homework: Homework, archive: Path, key: Path) -> None:
    """Only its owner can read the key. An earlier key may be the only one, so none is replaced."""
    outputs = [Output(key, homework.key, 0o600), Output(archive, homework.archive)]
    for output in outputs:
        if not _loses_nothing(output):
            raise DataError(
                f"“{output.path}” exists and holds something else. "
                "Move it, or choose other names with --archive and --key."
            )
    write_outputs(*outputs)


def _loses_nothing(output: Output) -> bool:
    with suppress(OSError):
        return not output.path.is_file() or output.path.read_bytes() in (b"", output.content)
    return False
