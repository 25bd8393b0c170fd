"""Sums each symptom over divisions of the cases in one pass, and tests any part of a division against any other."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np
from scipy.special import chdtrc

from reportgen.core.analysis.measure.second_pass import CHUNK_ROWS
from reportgen.core.analysis.measure.slices import THREADED_ROWS
from reportgen.core.analysis.scan.units import Units
from reportgen.core.data.arrays import TINY, Array, Sums
from reportgen.core.data.cases import Cases, Source, add
from reportgen.core.data.frozen import frozen
from reportgen.core.data.threads import threaded
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.stats.contrasts import Coded, Contrast, Readings, Side, Spread, chance_of, spread_of_blocks, sums_by

# The cases outside a stretch are cut into so many blocks at least, to show how much such blocks differ.
FEWEST_BLOCKS = 6
# They are taken to share luck if independent cases would make them differ as much less often than this.
SHARED_LUCK = 0.05
# Two of the three parts of a rough look.
FIRST, SECOND = np.arange(3) == 0, np.arange(3) == 1


@dataclass(frozen=True, eq=False)
class Division:
    codes: Callable[[Cases, Array], Array]
    """From the cases, and which of them may be searched."""
    count: int
    symptoms: Sequence[Symptom]
    slots: Callable[[Cases], Coded] | None = None
    """Of time or rows, where neighbours may share their luck."""


@frozen
class Evidence:
    """Of one symptom in one division. Parts are given as a mark for each code."""

    symptom: Symptom
    sums: Sums
    constants: tuple[float | None, ...]

    @classmethod
    def of(cls, symptom: Symptom, sums: Sums, readings: Readings) -> "Evidence":
        return cls(symptom, sums, tuple(None if isinstance(each, np.ndarray) else each for each in readings.expected))

    @classmethod
    def between(cls, symptom: Symptom, readings: Readings, codes: Array, cases: Cases, are_counts: bool) -> "Evidence":
        """For a rough look at three parts of cases in memory, as if they were independent."""
        return cls.of(symptom, sums_by(readings, Coded(codes, 3), cases.weight, are_counts, {}), readings)

    def contrast(self, inside: Array, outside: Array) -> Contrast:
        here, rest = (Side.of(self.sums, part.astype(float), self.constants) for part in (inside, outside))
        found = Contrast(here, rest, -1 if self.symptom.kind == "lean" and here.mean < here.expected[0] else 1)
        return replace(found, excused=self.symptom.excuse(found)) if self.symptom.excuse else found

    def matters(self, found: Contrast) -> bool:
        return bool(found.here.cases and found.rest.cases and self.symptom.matters(found))

    def _tested(self, spread: Spread) -> Spread:
        """With a variance for each expectation. The first variance is that of the values themselves."""
        arrays = iter(range(1, len(spread.variances)))
        return spread._replace(
            variances=spread.variances[[next(arrays) if each is None else 0 for each in self.constants]]
        )

    def between_clusters(self, part: Array) -> Spread | None:
        return spread_of_blocks(self.sums["clusters"] @ part.astype(float)) if "clusters" in self.sums else None

    def _between_blocks(self, inside: Array, outside: Array) -> tuple[Spread, Spread]:
        """A slice that fills a run of slots is measured by blocks of the rest that are as long as it is."""
        here, rest = (self.sums["slots"] @ part.astype(float) for part in (inside, outside))
        own, others = np.flatnonzero(here[0]), np.flatnonzero(rest[0])
        length = 1 if np.isin(own, others).any() else max(min(len(own), len(others) // FEWEST_BLOCKS), 1)
        here, rest = (
            np.add.reduceat(sums[:, slots], np.arange(0, len(slots), length), axis=1)
            for sums, slots in ((here, own), (rest, others))
        )
        return spread_of_blocks(here), spread_of_blocks(rest)

    def _chance_as_blocks(self, found: Contrast, here: Spread, rest: Spread, rules: float) -> float:
        """0 where the rest's blocks differ no more than their cases explain, since they then share no luck."""
        degrees, by_cases = rest.units - 1, max(found.rest.spread.variances[0], TINY)
        if degrees >= FEWEST_BLOCKS / 2 and chdtrc(degrees, degrees * rest.variances[0] / by_cases) > SHARED_LUCK:
            return 0.0
        if self.symptom.kind != "lean" and found.rest.mean > 0:
            # Blocks with larger losses also differ more.
            rest = rest._replace(variances=rest.variances * max(found.here.mean / found.rest.mean, 1))
        # The searched cases share a bad week with the confirming ones, so every choice of such weeks counts.
        looks = min(rules, 2 * math.comb(round(rest.units + here.units), round(here.units)))
        return looks * chance_of(found.gaps, self._tested(here), self._tested(rest), degrees)

    def chance(self, found: Contrast, inside: Array, outside: Array, rules: float = 1) -> float:
        """That luck alone gives such a contrast: as cases, as clusters, or as blocks of time.

        `rules` is the number of those among which this one was sought.
        """
        pairs = [
            (found.here.spread, found.rest.spread),
            (self.between_clusters(inside), self.between_clusters(outside)),
        ]
        chances = [
            chance_of(found.gaps, self._tested(here), self._tested(rest), min(here.units, rest.units) - 1)
            for here, rest in pairs
            if here and rest
        ]
        if "slots" in self.sums:
            chances.append(self._chance_as_blocks(found, *self._between_blocks(inside, outside), rules))
        return min(max(chances) * (2 if self.symptom.kind == "lean" else 1), 1.0)


@frozen
class _Summer:
    divisions: Sequence[Division]
    units: Units

    def __call__(self, batch: Cases) -> dict[tuple[int, int], Sums]:
        return reduce(add, threaded(self._of_chunk, batch.chunks(CHUNK_ROWS), len(batch) > THREADED_ROWS), {})

    def _of_chunk(self, chunk: Cases) -> dict[tuple[int, int], Sums]:
        cases, searched = self.units.parted(chunk)
        clusters, readings, found = self.units.buckets(cases), {}, {}
        for place, division in enumerate(self.divisions):
            by = Coded(division.codes(cases, searched).astype(np.intp), division.count)
            blocks = {"clusters": clusters, "slots": division.slots and division.slots(cases)}
            summed = partial(sums_by, by=by, weight=cases.weight, are_counts=self.units.are_counts)
            for index, symptom in enumerate(division.symptoms):
                if symptom not in readings:
                    readings[symptom] = symptom.read(cases)
                found[place, index] = summed(readings[symptom], blocks={k: each for k, each in blocks.items() if each})
        return found


def gathered(
    source: Source, divisions: Sequence[Division], units: Units, sample: Cases
) -> Mapping[Division, list[Evidence]]:
    sums, one = source.map_reduce(_Summer(divisions, units)), sample.take(slice(1))
    return {
        division: [
            Evidence.of(each, sums[place, index], each.read(one)) for index, each in enumerate(division.symptoms)
        ]
        for place, division in enumerate(divisions)
    }
