"""Sets a page of HTML as a tagged, archival PDF. It imports little, since it may run in a process of its own."""

import contextlib
import io
import logging
from collections.abc import Iterator
from datetime import datetime
from logging.handlers import BufferingHandler
from typing import Any, NamedTuple

from reportgen.errors import OutputError

INSTALL_PANGO = """Install it, or ask for HTML, which needs nothing.
  Debian, Ubuntu: sudo apt install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0
  Fedora: sudo dnf install pango
  macOS: brew install pango, and use Homebrew's Python
  Windows: install MSYS2, then in its UCRT64 shell run: pacman -S mingw-w64-ucrt-x86_64-pango"""


class Typeset(NamedTuple):
    content: bytes | None
    """None if the summary had to fit one page, and does not."""
    log: list[str]


def _weasyprint() -> Any:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError:
        raise OutputError("A PDF needs the Pango library, which was not found.", INSTALL_PANGO) from None
    return weasyprint


@contextlib.contextmanager
def _logged() -> Iterator[list[logging.LogRecord]]:
    """WeasyPrint reports a missing glyph or a broken picture only in its log."""
    logger, handler = logging.getLogger("weasyprint"), BufferingHandler(1 << 30)
    propagate, logger.propagate = logger.propagate, False
    logger.addHandler(handler)
    try:
        yield handler.buffer
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagate


def _without_smoothing(_: Any, file: Any) -> None:
    """PDF/A forbids smoothed pictures, and WeasyPrint smooths those inside an SVG whatever the styles say."""
    for item in file.objects:
        getattr(item, "extra", {}).pop("Interpolate", None)


def warm_up() -> None:
    _weasyprint()


def typeset(html: str, data: str, created: datetime, must_fit: bool) -> Typeset:
    weasyprint = _weasyprint()
    from weasyprint.urls import FatalURLFetchingError, URLFetcher

    fetcher = URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    options = {"pdf_variant": "pdf/a-3b", "pdf_tags": True}
    attachment = weasyprint.Attachment(
        string=data, name="report.json", created=created, modified=created, relationship="Data"
    )
    try:
        with _logged() as records:
            document = weasyprint.HTML(string=html, url_fetcher=fetcher).render(**options)
            if must_fit and any("end-of-summary" in page.anchors for page in document.pages[1:]):
                return Typeset(None, [])
            document.metadata.attachments = [attachment]
            content: bytes = document.write_pdf(finisher=_without_smoothing, **options)
    except FatalURLFetchingError as error:
        remedy = "A report loads nothing from outside. In a template, embed the file with data_uri()."
        raise OutputError(f"The PDF cannot be made: {str(error)[:200]}", remedy) from None
    return Typeset(content, [record.getMessage() for record in records])
