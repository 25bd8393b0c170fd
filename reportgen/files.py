"""Writes outputs whole or not at all."""

import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from reportgen.errors import OutputError


def _same(target: Path, path: Path) -> bool:
    """Also before they exist, so that a first run does not pass where the second would fail."""
    return target.samefile(path) if target.exists() and path.exists() else target.resolve() == path.resolve()


def check_targets(targets: Iterable[Path], inputs: Iterable[Path]) -> None:
    inputs = list(inputs)
    for target in targets:
        with suppress(OSError):
            if target.is_dir():
                raise OutputError(f"Cannot write {target}: it is a folder.", "Choose another name.")
            if any(_same(target, path) for path in inputs):
                raise OutputError(f"Writing {target} would overwrite an input.", "Choose another name.")


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Drafts come first, so that a full disk or an interrupt leaves earlier files as they were."""
    drafts: dict[Path, Path] = {}
    target = Path()
    try:
        for target, content in contents.items():
            real = target.resolve()
            real.parent.mkdir(parents=True, exist_ok=True)
            drafts[draft := real.with_name(f".reportgen-{secrets.token_hex(6)}")] = real
            draft.write_bytes(content)
            if real.exists():
                shutil.copymode(real, draft)
        for draft, target in drafts.items():
            draft.replace(target)
    except OSError as error:
        raise OutputError(f"Cannot write {target}: {error.strerror}.", "Check the folder and its free space.") from None
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()
