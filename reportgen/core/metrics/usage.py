"""The metrics of what an answer used: time, money or tokens."""

from operator import itemgetter

import numpy as np

from reportgen.core.data.arrays import ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import loss
from reportgen.core.stats.intervals import Evidence, Loss, Method, Range, Share

AMOUNT = "amount"
SHARES = {"p50": 0.5, "p95": 0.95}


@frozen
class Quantile(Method):
    """The range of the share below it, read back through the distribution (Woodruff 1952, JASA 47)."""

    key: str

    def range(self, evidence: Evidence) -> Range | None:
        tally, share = evidence.tally, SHARES[self.key]
        # If every case could well lie on one side of it, nothing shows how far that way it could be.
        if max(share, 1 - share) ** np.count_nonzero(tally.buckets["n"]) > (1 - evidence.confidence) / 2:
            return None
        below = Evidence(share, lambda s: ratio(s[f"below {self.key}"], s["n"]), tally, evidence.confidence)
        ends = Share(itemgetter("n"), plain=True).range(below)
        if ends is None:
            return None
        # One case more on each side, as the values come in steps.
        step = 0.5 / tally.effective(itemgetter("n"))
        low, high = tally.distributions[AMOUNT].quantile(np.array([max(ends.low - step, 0), min(ends.high + step, 1)]))
        return Range(float(low), float(high)) if low < high else None


OF_USAGE = {
    "mean": loss("mean", lambda s: ratio(s[AMOUNT], s["n"]), Loss(), None, "amounts"),
    **{key: loss(key, itemgetter(key), Quantile(key), None, "amounts") for key in SHARES},
}
