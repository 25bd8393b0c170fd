"""What a language does with numbers, dates and plurals. English needs no library, so only others load Babel."""

from collections.abc import Callable, Mapping
from dataclasses import field
from decimal import Decimal
from pathlib import Path

from reportgen.content.chart import Marks
from reportgen.core.data.frozen import frozen
from reportgen.errors import UsageError, listed, quoted
from reportgen.version import BUILT_IN

ENGLISH = "en"


def _english_plural(amount: Decimal) -> str:
    return "one" if str(amount) == "1" else "other"


@frozen
class Language:
    code: str = ENGLISH
    marks: Marks = field(default_factory=Marks)
    months: Mapping[str, str] = field(default_factory=dict)
    plural_form: Callable[[Decimal], str] = _english_plural
    """Gives one of the Unicode CLDR's categories: zero, one, two, few, many or other."""

    def folder(self, templates: Path) -> Path:
        return templates / "languages" / self.code


def language(code: str, overrides: Path | None = None) -> Language:
    folders = [folder for root in (BUILT_IN, overrides) if root for folder in root.glob("languages/*/words")]
    known = dict.fromkeys([ENGLISH, *sorted(folder.parent.name for folder in folders)])
    if code not in known:
        remedy = (
            f"Set `language` to one of {listed(known)}, or add languages/{code}/words/ to the folder of `templates`."
        )
        raise UsageError(f"There are no words in the language {quoted(code)}.", remedy)
    if code == ENGLISH:
        return Language()
    import babel
    from babel.numbers import get_decimal_symbol, get_group_symbol

    try:
        locale = babel.Locale.parse(code, sep="-")
    except (babel.UnknownLocaleError, ValueError):
        raise UsageError(f"{quoted(code)} is no language's code.", "Name its folder as in fr or pt-BR.") from None
    months = {str(number): name for number, name in locale.months["format"]["wide"].items()}
    # A wording with two forms still works in a language that has only one.
    plural_form = locale.plural_form if locale.plural_form.tags else _english_plural
    return Language(code, Marks(get_decimal_symbol(locale), get_group_symbol(locale)), months, plural_form)
