"""Which columns hold the follow-up and the model's output, and which way that output points."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.names import first_called, has_word, is_one_of, key, seen
from reportgen.read.word_lists import WordLists
from reportgen.read.yes_or_no import as_numbers
from reportgen.schema.clues import hints, names
from reportgen.schema.engine.given import free_columns
from reportgen.schema.engine.questions import WhichColumn

survival_terms = WordLists(__file__, "survival_terms")

Kind = Literal["risk", "time", "survival"]
"""A "survival" is higher for a longer life, as a time is, and may be the chance to outlast the horizon."""
# A larger number is a moment, such as 20240131 or seconds since 1970.
LONGEST_TIME = 1e7
# Fewer times than this may rise in even steps by chance.
FEWEST_STEPS = 10


class Columns(NamedTuple):
    time: str | None
    event: str | None
    outputs: tuple[str, ...]


def _marks(column: Column) -> Column:
    return as_numbers(column, survival_terms.HAPPENED, survival_terms.CUT_SHORT)


def event_mark(column: Column) -> float:
    """The value that says that the event was seen. R's survival package also knows 1 and 2 for 0 and 1."""
    values = _marks(column).numbers()
    if np.nanmin(values, initial=2) == 1 and np.nanmax(values, initial=0) == 2:
        return 2
    return 0 if is_one_of(column.name, survival_terms.CENSORED) else 1


def events(column: Column, mark: float) -> Array:
    """1 where the event was seen, 0 where the follow-up was cut short, and NaN for a blank."""
    values = _marks(column).numbers()
    if (stray := ~np.isnan(values) & ~np.isin(values, (1, 2) if mark == 2 else (0, 1))).any():
        remedy = "Write 1 for the event and 0 for a follow-up that was cut short. Judge competing events one at a time."
        raise column.error(int(stray.argmax()), "does not say whether the event was seen", remedy)
    return np.where(np.isnan(values), np.nan, values == mark)


def _may_be_events(column: Column) -> bool:
    marks = _marks(column)
    return marks.shape == "whole" and bool(np.isin(np.nan_to_num(marks.parsed.values), (0, 1, 2)).all())


def _may_be_times(column: Column) -> bool:
    """And no clock, nor a count of the rows."""
    if not hints.holds_numbers(column):
        return False
    values = column.parsed.values
    is_clock = len(values) >= FEWEST_STEPS and np.allclose(np.diff(values), values[1] - values[0])
    longest = np.max(values, where=np.isfinite(values), initial=0)
    return bool(np.nanmin(values) >= 0 and longest < LONGEST_TIME and not is_clock)


def _time_until(event: str, free: Sequence[str]) -> str | None:
    """As "ttcancer" is for "cancer"."""
    stem = key(event)
    return first_called(free, f"tt{stem} timeto{stem} daysto{stem} monthsto{stem} {stem}time") if stem else None


def _outputs(head: Rows, free: Sequence[str], options: Options) -> tuple[str, ...]:
    numeric = [name for name in free if hints.holds_numbers(head[name])]
    plain = [name for name in numeric if has_word(name, survival_terms.RISKS, survival_terms.LASTING)]
    plain = [name for name in plain if head[name].shape == "fraction" or is_one_of(name, "risk risk_score")]
    said = [name for name in numeric if name in names.outputs(numeric) or name in plain]
    at_horizon = [name for name in numeric if options.at is not None and name in (f"{options.at:g}", str(options.at))]
    return (*options.score, *options.pred) or tuple(said or at_horizon)


def found_in(head: Rows, options: Options) -> Columns:
    free = free_columns(options, head)
    open_to = [*options.truth, *free]
    usual = [first_called(open_to, each) for each in (survival_terms.EVENTS, survival_terms.ENDINGS)]
    times = [
        name
        for name in open_to
        if key(name).startswith(("tt", "timeto", "daysto", "monthsto")) or key(name).endswith("time")
    ]
    paired = [name for name in open_to[: hints.MOST_INPUTS] if _time_until(name, times)]
    event = options.event or next((name for name in [*usual, *paired] if name and _may_be_events(head[name])), None)
    if event is None:
        return Columns(None, None, ())
    time = next((name for name in options.truth if name != event), None)
    named = [_time_until(event, free), *(first_called(free, each) for each in survival_terms.TIMES.split())]
    if options.event or is_one_of(event, survival_terms.OF_CENSORING):
        named += names.truth_names([name for name in free if name != event], [])
    time = time or next((name for name in named if name and _may_be_times(head[name])), None)
    return Columns(time, event, _outputs(head, [name for name in free if name not in (time, event)], options))


def holds_follow_up(head: Rows, options: Options) -> bool:
    """A table with another truth, or with decisions, is a classifier's, whatever times it has."""
    time, event, outputs = found_in(head, options)
    if not (time and event) or options.positive or options.classes or options.threshold is not None or options.flag_top:
        return False
    rest = [name for name in head if name not in (time, event, *outputs)]
    is_follow_up = is_one_of(time, survival_terms.FOLLOW_UP) or time == _time_until(event, [time])
    is_plain = is_follow_up or is_one_of(event, survival_terms.OF_CENSORING)
    if event not in options.truth and time not in options.truth and any(names.role(name) == "truth" for name in rest):
        return False
    if not (is_plain or (outputs and is_one_of(time, survival_terms.TIMES))) or not _may_be_times(head[time]):
        return False
    decides = any(head[name].shape != "fraction" and hints.distinct(head[name]) <= 2 < head.count for name in outputs)
    if (decides and not is_plain) or (event in options.truth and not is_follow_up):
        return False
    speaks_of_it = any(has_word(name, survival_terms.RISKS, survival_terms.LASTING) for name in outputs)
    if (
        event not in options.truth
        and not decides
        and (is_plain or speaks_of_it or is_one_of(event, survival_terms.EVENTS))
    ):
        return True
    raise InputError(
        f"{head.file}: {quoted(time)} may be how long each case was followed, and {quoted(event)} how that ended.",
        "If so, name them with `truth` and `event`. If the time does not matter, set `task` to binary.",
        truth=time,
        event=event,
    )


def settled(head: Rows, options: Options) -> tuple[str, str, tuple[str, ...]]:
    time, event, outputs = found_in(head, options)
    if event and time and outputs:
        return time, event, outputs
    problem = (
        f"It is not clear which columns of {head.file} hold the time, the event and the prediction.\n{seen(list(head))}"
    )
    raise WhichColumn(
        problem,
        "Name the time with `truth`, the event with `event`, and a risk with `score` or a predicted time with `pred`. "
        "Where columns are named by their times, choose one with `at`.",
    )


def kind_of(column: Column, times: Column, options: Options) -> Kind:
    """By its name, or else by the option that names it. Never by how well the model then does."""
    name = column.name
    if has_word(name, survival_terms.RISKS):
        return "risk"
    if has_word(name, survival_terms.LASTING) or (name not in options.score + options.pred and name[0].isdigit()):
        return "time" if has_word(name, "time median") else "survival"
    if has_word(name, survival_terms.OF_EVENT) and not has_word(name, "time"):
        return "risk"
    if has_word(name, survival_terms.DURATIONS) or name in options.pred:
        return "time"
    if name in options.score or names.role(name) != "pred":
        return "risk"
    values = column.parsed.values
    if np.nanmin(values) < 0 or np.nanmax(values) <= 1 < np.nanmax(times.parsed.values):
        problem = (
            f"{column.origin.file}: it is not clear whether a high {quoted(name)} means an early event or a late one."
        )
        raise InputError(problem, "Name it with `score` if early, or with `pred` if late.")
    return "time"
