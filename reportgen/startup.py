"""What makes the command start quickly. None of it touches a program that only imports this package."""

import ctypes
import gc
import os
import sys
from importlib.util import LazyLoader, find_spec, module_from_spec

# SciPy touches every part of NumPy as it loads. These take a tenth of a small run, and no report uses them.
NUMPY_EXTRAS = ("f2py", "testing", "polynomial", "fft", "ctypeslib")
# For glibc's mallopt(3), by their numbers in malloc.h. Arrays of up to 8 MB come from one heap, which keeps up to
# 64 MB that is free. Otherwise the system clears new pages for most arrays, which takes a twentieth of a large run.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8
HEAP_SETTINGS = {M_TRIM_THRESHOLD: 64 << 20, M_MMAP_THRESHOLD: 8 << 20, M_ARENA_MAX: 1}

_owns_process = False


def take_over_process() -> None:
    global _owns_process
    _owns_process = True
    # The process is short and makes few cycles, so frequent collection would only slow the imports.
    gc.set_threshold(1_000_000)
    # The matrix products are too small to gain from threads, which spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Arrow's own allocator keeps what the reading threads have freed, which adds a fifth to the peak.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        for setting, value in HEAP_SETTINGS.items():
            mallopt(setting, value)


def has_spare_core() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return _owns_process and cores > 1


class _WithoutPandas:
    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def load_arrow() -> None:
    """Arrow looks for pandas once, when it makes its first array, and a file gives it no data frame to convert."""
    if not _owns_process or "pandas" in sys.modules:
        return
    import pyarrow

    sys.meta_path.insert(0, _WithoutPandas())
    try:
        pyarrow.array([])
    finally:
        del sys.meta_path[0]


def defer_numpy_extras() -> None:
    """Each is loaded when something in it is first used."""
    if not _owns_process:
        return
    import numpy

    for name in NUMPY_EXTRAS:
        spec = None if f"numpy.{name}" in sys.modules else find_spec(f"numpy.{name}")
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
            sys.modules[spec.name] = module = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)
