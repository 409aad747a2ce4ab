"""Vega-Lite to SVG, in a process of its own.

vl-convert runs Vega in V8, which aborts its process at any shortage of memory. It also starts by
reserving 64 GB of address space, which it never fills and which no setting reduces, so under
`ulimit -v` it always aborts. This file is both ends of the pipes. It imports little, for speed.
"""

import atexit
import json
import os
import subprocess
import sys
from contextlib import suppress
from threading import Lock

if sys.platform != "win32":
    import resource

_RESERVED_GB = 64


class NotDrawnError(RuntimeError):
    """The drawing process died. The message names the cause and the next step."""


class VegaProcess:
    """Starts at the first chart and stays, since starting takes longer than drawing."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._lock = Lock()

    def draw(self, spec: str) -> str:
        """`spec` is JSON on one line."""
        with self._lock:
            # One that has been idle may have been killed meanwhile.
            for _ in range(2 if self._child else 1):
                with suppress(OSError, EOFError):
                    answer = self._exchange(spec)
                    break
            else:
                raise NotDrawnError(_cause())
        if "error" in answer:
            raise ValueError(answer["error"])
        return answer["svg"]

    def stop(self) -> None:
        if child := self._child:
            self._child = None
            with suppress(OSError), child:
                child.kill()

    def _exchange(self, spec: str) -> dict[str, str]:
        child = self._child = self._child or subprocess.Popen(
            [sys.executable, "-P", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        )
        assert child.stdin
        assert child.stdout
        try:
            child.stdin.write(spec.encode() + b"\n")
            child.stdin.flush()
            if not (line := child.stdout.readline()).endswith(b"\n"):
                raise EOFError
        except BaseException:
            # After an interruption, its answer would be taken for the next chart's.
            self.stop()
            raise
        answer: dict[str, str] = json.loads(line)
        return answer


def _cause() -> str:
    if sys.platform != "win32":
        limit = resource.getrlimit(resource.RLIMIT_AS)[0]
        if 0 <= limit < 2 * _RESERVED_GB * 2**30:
            return (
                f"Address space is limited to {limit / 2**30:.3g} GB (ulimit -v), and the program "
                f"that draws charts reserves over {_RESERVED_GB} GB, though it uses little. "
                "For charts, lift that limit."
            )
    return "The program that draws charts stopped, perhaps for lack of memory. Try again."


def _serve() -> None:
    if sys.platform != "win32":
        # A core dump would put the chart's data on disk.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Whatever Vega prints must not pass for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    import vl_convert

    for spec in sys.stdin.buffer:
        try:
            answer = {"svg": vl_convert.vegalite_to_svg(spec.decode(), allowed_base_urls=[])}
        except ValueError as error:
            answer = {"error": str(error)}
        print(json.dumps(answer), file=answers, flush=True)


VEGA = VegaProcess()
atexit.register(VEGA.stop)
if sys.platform != "win32":
    # A forked copy of the caller would otherwise share these pipes, and get another's chart.
    os.register_at_fork(after_in_child=lambda: vars(VEGA).update(vars(VegaProcess())))

if __name__ == "__main__":
    _serve()
