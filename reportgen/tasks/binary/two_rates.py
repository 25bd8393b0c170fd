"""Ranges for classes that were weighted to given shares. Only two rates are then left to luck."""

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.confusion import effective_cases
from reportgen.core.metrics.counts import binary_sums
from reportgen.core.metrics.decision_metrics import RECALL, SPECIFICITY
from reportgen.core.stats.intervals import Evidence, Method, Range, critical
from reportgen.core.stats.tally import Tally

# Directions from the estimate. Five degrees apart, they miss an end of the range by under a thousandth of its width.
LONGITUDES, LATITUDES = np.radians(np.arange(0, 360, 5)), np.radians(np.arange(-90, 91, 5))


def _wilson_end(share: float, size: float, z: Array) -> Array:
    """Of Wilson's interval: the high end where z is positive, and the low end where it is negative."""
    pull = z * z / size
    return np.asarray((share + pull / 2 + z * np.sqrt((share * (1 - share) + pull / 4) / size)) / (1 + pull))


@frozen
class TwoRates(Method):
    """The values that a metric takes over the recalls and specificities that a score test does not reject.

    This is the interval of Koopman (1984), Biometrics 40, for any function of the two rates. Unlike a jackknife, it
    allows for a false alarm that the test cases happened not to hold, which counts for much when positives are rare.
    """

    usual: Method
    prices: tuple[float, ...]
    shares_vary: bool
    """As within a group, whose own share of positives is a third matter of luck."""

    def range(self, evidence: Evidence) -> Range | None:
        tally, confidence = evidence.tally, evidence.confidence
        of_positives, of_negatives = RECALL.estimate(tally, confidence), SPECIFICITY.estimate(tally, confidence)
        positive_cases, negative_cases = (
            effective_cases(of_positives, confidence),
            effective_cases(of_negatives, confidence),
        )
        if not (positive_cases and negative_cases):
            return self.usual.range(evidence)
        z = critical(confidence)
        around, up = (each.ravel() for each in np.meshgrid(LONGITUDES, LATITUDES if self.shares_vary else np.zeros(1)))
        recall = _wilson_end(of_positives.value or 0, positive_cases, z * np.cos(up) * np.cos(around))
        specificity = _wilson_end(of_negatives.value or 0, negative_cases, z * np.cos(up) * np.sin(around))
        odds = np.exp(z * np.sin(up) * np.sqrt(1 / positive_cases + 1 / negative_cases))
        negatives, positives = tally.total["actual"][0], tally.total["actual"][1] * odds
        by_cell = [negatives * specificity, negatives * (1 - specificity), positives * (1 - recall), positives * recall]
        cells = np.column_stack(by_cell).clip(0)
        values = evidence.formula(binary_sums(cells) | {"cost": cells @ self.prices})
        return Range(float(np.nanmin(values)), float(np.nanmax(values)))

    def step(self, tally: Tally) -> float:
        return self.usual.step(tally)
