"""What a regression's report shows beside its metrics."""

from dataclasses import dataclass

from reportgen.core.evaluation import Details, Evaluation
from reportgen.tasks.regression.forecasts.details import Forecast
from reportgen.tasks.regression.forecasts.lagging import Lagging
from reportgen.tasks.regression.intervals.details import Promises
from reportgen.tasks.regression.residuals import Residuals


@dataclass(frozen=True, kw_only=True)
class RegressionDetails(Details):
    residuals: Residuals
    forecast: Forecast | None = None
    lagging: Lagging | None = None
    promises: Promises | None = None


Predicted = Evaluation[RegressionDetails]
