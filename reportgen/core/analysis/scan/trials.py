"""What is tested: named groups, folds and late periods on all the cases, and sought rules on the unsearched ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby

import numpy as np

from reportgen.core.analysis.measure.parts import can_be_tested
from reportgen.core.analysis.measure.passes import Measured, Measurements
from reportgen.core.analysis.measure.periods import Periods
from reportgen.core.analysis.scan import rules
from reportgen.core.analysis.scan.evidence import Division, Evidence
from reportgen.core.analysis.scan.rules import Rule
from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Axis
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.settings import FEWEST_GROUP_ROWS, FEWEST_TO_CONVICT, Settings
from reportgen.core.metrics.metric import Estimate
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.stats.contrasts import Coded, Contrast

Slots = Callable[[Cases], Coded] | None
# In a group that is too small to clear the tests are rough, so their level is cut to this share.
SMALL_GROUP_STRICTNESS = 0.01
# Two periods would show a difference, and no course.
FEWEST_PERIODS = 3


@frozen
class Sign:
    """A symptom that luck does not explain."""

    evidence: Evidence
    contrast: Contrast
    """Of all the cases."""
    chance: float
    """Allowing for the other symptoms of its trial."""
    measured: Estimate | None = None
    """Its figure, if that is a metric as measured. The baseline is that of the rest."""

    @property
    def symptom(self) -> Symptom:
        return self.evidence.symptom


@dataclass(frozen=True, eq=False)
class Trial:
    rule: Rule
    division: Division
    inside: Array
    outside: Array
    """These two mark codes of the division."""
    symptoms: Sequence[Symptom]
    """Those of the division that are tested."""
    unsearched: Array | None = None
    """For a rule that was sought, the codes that can confirm it."""
    strictness: float = 1.0
    rules: float = 1
    """The number among which it was sought."""

    def signs(self, evidence: Sequence[Evidence], level: float, outside: Array | None = None) -> list[Sign]:
        """`level` is the chance of a false one that this trial may take."""
        outside, found = self.outside if outside is None else outside, []
        usable = np.ones(len(outside), bool) if self.unsearched is None else self.unsearched
        parts = self.inside & usable, outside & usable
        for each in evidence:
            if each.symptom not in self.symptoms or not each.matters(whole := each.contrast(self.inside, outside)):
                continue
            tested = each.contrast(*parts)
            if each.matters(tested) and tested.sign == whole.sign:
                chance = each.chance(tested, *parts, self.rules) * len(self.symptoms)
                found += [Sign(each, whole, chance)] if chance < level * self.strictness else []
        return found


def _levels(axis: Axis, cases: Cases, searched: Array) -> Array:
    return axis.levels_of(cases)


def _of_levels(axis: Axis, levels: dict[int, float], symptoms: Sequence[Symptom], slots: Slots) -> Iterator[Trial]:
    """Each level against the others, at its strictness."""
    division = Division(partial(_levels, axis), axis.level_count, symptoms, slots)
    for level, strictness in levels.items():
        inside = np.arange(axis.level_count) == level
        yield Trial(Rule.of(axis, [level]), division, inside, ~inside, symptoms, strictness=strictness)


def _strictness(group: Measured, settings: Settings) -> float:
    """A group too small to be cleared can still be shown to be weak, by far stronger evidence."""
    if can_be_tested(group, settings):
        return 1.0
    is_large_enough = settings.size(group.profile.rows, group.profile.weight) >= FEWEST_TO_CONVICT
    return SMALL_GROUP_STRICTNESS if is_large_enough and not group.tally.clustered else 0.0


def of_groups(
    measured: Measurements, named: Sequence[Segmentation], symptoms: Sequence[Symptom], slots: Slots, settings: Settings
) -> Iterator[Trial]:
    for place, segmentation in enumerate(named):
        groups = {index: _strictness(group, settings) for index, group in sorted(measured.groups(0, place).items())}
        tested = {index: strictness for index, strictness in groups.items() if strictness and len(groups) > 1}
        yield from _of_levels(rules.of_groups(place, segmentation), tested, symptoms, slots)


def of_folds(measured: Measurements, axis: Axis, symptoms: Sequence[Symptom], settings: Settings) -> Iterator[Trial]:
    folds = measured.parts(0, "fold").items()
    sizes = {index: settings.size(fold.profile.rows, fold.profile.weight) for index, fold in folds}
    tested = {index: 1.0 for index, size in sizes.items() if size >= FEWEST_GROUP_ROWS and index < axis.blank}
    return _of_levels(axis, tested, symptoms, None)


def of_late_periods(periods: Periods, symptoms: Sequence[Symptom], slots: Slots) -> Iterator[Trial]:
    """The last quarter against the first, for a slide or an early step; and the last period against all before it."""
    count, losses = len(periods.starts), [each for each in symptoms if each.kind == "loss" and each.label is None]
    if count < FEWEST_PERIODS:
        return
    axis = rules.of_periods(periods.axis, "", "numbers", periods.starts[1:].tolist())
    division, levels = Division(partial(_levels, axis), axis.level_count, losses, slots), np.arange(axis.level_count)
    for late, early in ((max(count // 4, 1),) * 2, (1, count - 1)):
        inside = (levels >= count - late) & (levels < count)
        yield Trial(Rule.of(axis, np.flatnonzero(inside).tolist()), division, inside, levels < early, losses)


def _pattern(sought: Sequence[Rule], cases: Cases, searched: Array) -> Array:
    """A bit for whether a case may be searched, and then one for each rule."""
    return np.asarray(sum((rule.holds(cases) * (2 << place) for place, rule in enumerate(sought)), searched * 1))


def slots_of(axis: Axis, count: int) -> Callable[[Cases], Coded]:
    """Its levels, joined until there are so many. Cases that have no place on it get a slot of their own."""
    return lambda cases: Coded(
        axis.levels_of(cases).clip(max=axis.blank).astype(np.intp) * count // axis.blank, count + 1
    )


def of_sought(
    sought: dict[Rule, Sequence[Symptom]], symptoms: Sequence[Symptom], slots: Slots, axis_count: int
) -> Iterator[Trial]:
    """`sought` has the symptoms that each rule showed in the search."""
    for _, of_kind in groupby(sorted(sought, key=lambda rule: rule.kind), lambda rule: rule.kind):
        alike = list(of_kind)
        axis, codes = alike[0].conditions[0].axis, np.arange(2 << len(alike))
        own_slots = slots_of(axis, axis.blank) if alike[0].is_stretch else slots
        division = Division(partial(_pattern, alike), len(codes), symptoms, own_slots)
        for place, rule in enumerate(alike):
            inside = codes & (2 << place) > 0
            yield Trial(rule, division, inside, ~inside, sought[rule], codes % 2 == 0, rules=rule.ways(axis_count))
