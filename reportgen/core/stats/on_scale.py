"""The range of a mean of results that lie on a scale, where a case may have had several tries."""

import math
from operator import itemgetter

import numpy as np
from scipy.special import gammaincinv

from reportgen.core.data.arrays import ROUNDING, Sums
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.intervals import Evidence, Method, Range, Share, critical, wilson
from reportgen.core.stats.tally import Tally

# With no more cases than this away from an end of the scale, Wilson's limit on that side is too tight.
FEW_EXCEPTIONS = 3


@frozen
class OnScale(Method):
    """Wilson's interval, on the number of passes and failures that would vary as much as these cases do.

    The effective size is Korn and Graubard's (1998, Survey Methodology 24). That tries are averaged first, and
    passages are clusters, follows Miller (2024), "Adding error bars to evals", arXiv:2411.00640.
    """

    key: str
    among: str = "n"
    top: float = 1.0
    counts_tries: bool = False
    """Whether each try is a pass or a failure, so that the mean is never known better than their number allows."""

    @property
    def _of_passes(self) -> Share:
        return Share(itemgetter(self.among), plain=True)

    def _is_all_or_nothing(self, total: Sums) -> bool:
        return self.top == 1 and not total[f"{self.key} between"]

    def range(self, evidence: Evidence) -> Range | None:
        tally, spread = evidence.tally, evidence.spread
        if self._is_all_or_nothing(tally.total):
            return self._of_passes.range(evidence)
        cases, share = tally.effective(itemgetter(self.among)), min(evidence.value / self.top, 1)
        binomial, variance = share * (1 - share), spread.variance / self.top**2
        # A rare result at the far end of the scale may not have shown itself, so one is added to what was seen.
        size = binomial / (variance + (max(share, 1 - share) / cases) ** 2)
        if self.counts_tries:
            size = min(size, cases * tally.total["tries"] / tally.total["n"])
        # But no case varies more than a pass does, unless it is the cases that go together.
        units = min(cases, spread.buckets) if tally.clustered else cases
        size = max(size, min(units, binomial / variance) if variance > ROUNDING else units)
        low, high, _ = wilson(share, size, critical(evidence.confidence, spread.freedom))
        return Range(float(low * self.top), float(high * self.top))

    def step(self, tally: Tally) -> float:
        """A change is of one whole pass, of one try in several, or of about half the scale."""
        step = self.top / tally.effective(itemgetter(self.among))
        if self.counts_tries:
            return step / math.sqrt(tally.total["tries"] / tally.total["n"])
        return step if self._is_all_or_nothing(tally.total) else step / 2

    def reach(self, value: float, changed: float, total: Sums) -> Range:
        return self._of_passes.reach(value, changed, total) if self.top == 1 else Range(-np.inf, np.inf)


@frozen
class OnScaleToItsEnds(OnScale):
    """For a scale from 0 to 1. Near an end it takes Poisson's limit, as Brown, Cai and DasGupta (2001) advise in
    "Interval estimation for a binomial proportion", Statistical Science 16."""

    def range(self, evidence: Evidence) -> Range | None:
        found, cases = super().range(evidence), evidence.tally.effective(itemgetter(self.among))
        if found is None:
            return None

        def least(share: float) -> float:
            is_few = 0 < share * cases <= FEW_EXCEPTIONS + ROUNDING * cases
            return float(gammaincinv(share * cases, 1 - evidence.confidence)) / cases if is_few else share

        return Range(min(found.low, least(evidence.value)), max(found.high, 1 - least(1 - evidence.value)))
