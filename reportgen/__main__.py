import gc
import os

from reportgen.cli import main


def run() -> None:
    # The process is short and makes few cycles, so frequent collection would only slow the imports.
    gc.set_threshold(1_000_000)
    # The matrix products are too small to gain from threads, which spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        main(prog_name="reportgen")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
