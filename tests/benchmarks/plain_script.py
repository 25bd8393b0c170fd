"""What one would write with pandas and scikit-learn: python plain_script.py TASK INPUT OUTPUT [RESAMPLES]"""

import base64
import io
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn import calibration, metrics


def binary(frame, panels):
    arrays = truth, pred, score = [frame[name].to_numpy() for name in ("y_true", "y_pred", "y_score")]
    metrics.ConfusionMatrixDisplay.from_predictions(truth, pred, ax=panels[0])
    draw_curves(truth, score, panels[1:])

    def measure(truth, pred, score):
        of_scores = (metrics.roc_auc_score, metrics.average_precision_score, metrics.log_loss, metrics.brier_score_loss)
        return [*of_answers(truth, pred, "binary"), *(metric(truth, score) for metric in of_scores)]

    return measure, arrays


def multiclass(frame, panels):
    chances = frame.filter(like="proba_")
    classes = chances.columns.str.removeprefix("proba_")
    truth, pred = classes.get_indexer(frame.y_true), classes.get_indexer(frame.y_pred)
    chances = chances.div(chances.sum(axis=1), axis=0).to_numpy()
    metrics.ConfusionMatrixDisplay.from_predictions(truth, pred, ax=panels[0])
    for index, score in enumerate(chances.T):
        draw_curves(truth == index, score, panels[1:])

    def measure(truth, pred, chances):
        auc = metrics.roc_auc_score(truth, chances, multi_class="ovr")
        return [*of_answers(truth, pred, "macro"), auc, metrics.log_loss(truth, chances)]

    return measure, [truth, pred, chances]


def regression(frame, panels):
    arrays = truth, pred = frame.y_true.to_numpy(), frame.y_pred.to_numpy()
    scatter = metrics.PredictionErrorDisplay.from_predictions
    scatter(truth, pred, kind="actual_vs_predicted", subsample=5000, ax=panels[0])
    scatter(truth, pred, subsample=5000, ax=panels[1])
    panels[2].hist(pred - truth, 60)
    panels[3].plot(np.percentile(abs(pred - truth), range(100)), range(100))

    def measure(truth, pred):
        names = (
            "r2_score root_mean_squared_error mean_absolute_error median_absolute_error mean_absolute_percentage_error"
        )
        return [*(getattr(metrics, name)(truth, pred) for name in names.split()), (pred - truth).mean()]

    return measure, arrays


def of_answers(truth, pred, average):
    return metrics.accuracy_score(truth, pred), *metrics.precision_recall_fscore_support(truth, pred, average=average)[
        :3
    ]


def draw_curves(truth, score, panels):
    displays = (metrics.RocCurveDisplay, metrics.PrecisionRecallDisplay, calibration.CalibrationDisplay)
    for display, panel in zip(displays, panels, strict=True):
        display.from_predictions(truth, score, ax=panel)


def picture(panel):
    panel.figure.savefig(content := io.BytesIO())
    return f'<img src="data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}">'


def main(task, source, target, resamples="0"):
    plt.switch_backend("agg")
    panels = [plt.figure(layout="constrained").add_subplot() for _ in range(4)]
    measure, arrays = globals()[task](frame := pd.read_csv(source), panels)
    results, random = [measure(*arrays)], np.random.default_rng(0)
    picks = (random.choice(len(frame), len(frame)) for _ in range(int(resamples)))
    if again := [measure(*(array[pick] for array in arrays)) for pick in picks]:
        results.extend(np.percentile(again, [2.5, 97.5], axis=0))
    Path(target).write_text(pd.DataFrame(results).to_html() + "".join(map(picture, panels)))


if __name__ == "__main__":
    main(*sys.argv[1:])
