"""A further process that runs one function. It loads a slow library while the first process reads the input.

A thread would not do, since imports, drawing and typesetting all hold the interpreter's lock.
"""

import pickle
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module
from threading import Thread
from typing import Any

Job = tuple[Any, ...]
"""The arguments of the function."""


def serve(module_name: str, function_name: str) -> None:
    """Does each list of jobs that comes in, until the first process is gone. The module must have a `warm_up`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    module = import_module(module_name)
    module.warm_up()
    work = getattr(module, function_name)
    with suppress(EOFError):
        while True:
            for job in pickle.load(sys.stdin.buffer):
                pickle.dump(work(*job), sys.stdout.buffer)
                sys.stdout.buffer.flush()


class Helper:
    def __init__(self, module: str, function: str) -> None:
        prelude = f"import gc, sys; gc.disable(); sys.path[:] = {sys.path!r}; from {__name__} import serve"
        code = f"{prelude}; serve({module!r}, {function!r})"
        self._process = subprocess.Popen(
            [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )

    def _send(self, jobs: Sequence[Job]) -> None:
        assert self._process.stdin
        with suppress(OSError, ValueError):
            pickle.dump(jobs, self._process.stdin)
            self._process.stdin.flush()

    def _received(self, count: int) -> Iterator[Any]:
        assert self._process.stdout
        with suppress(EOFError, pickle.UnpicklingError):
            for _ in range(count):
                yield pickle.load(self._process.stdout)

    def run(self, jobs: Sequence[Job]) -> Iterator[Any]:
        """Begins at once, and gives the results in order. They end early if the process fails."""
        # A pipe takes little before it blocks, and the other process may still be loading.
        Thread(target=self._send, args=(jobs,), daemon=True).start()
        return self._received(len(jobs))

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError), self._process:
            pass


@contextmanager
def started(module: str, function: str, wanted: bool) -> Iterator[Helper | None]:
    """None where it is not wanted, or no process can be started."""
    helper = None
    with suppress(OSError):
        helper = Helper(module, function) if wanted and sys.executable else None
    try:
        yield helper
    finally:
        if helper:
            helper.stop()
