"""Evidently's preset for a task, run in Evidently's own environment: python with_evidently.py TASK INPUT OUTPUT"""

import sys

import evidently as ev
import pandas as pd
from evidently import presets


def main(task, source, target):
    frame = pd.read_csv(source).rename(columns=lambda name: name.removeprefix("proba_"))
    if task == "regression":
        roles, preset = (
            {"regression": [ev.Regression(target="y_true", prediction="y_pred")]},
            presets.RegressionPreset(),
        )
    else:
        problem = (
            ev.BinaryClassification(target="y_true", prediction_probas="y_score")
            if task == "binary"
            else ev.MulticlassClassification(
                target="y_true", prediction_labels="y_pred", prediction_probas=list(frame)[2:]
            )
        )
        roles, preset = {"classification": [problem]}, presets.ClassificationPreset()
    ev.Report([preset]).run(ev.Dataset.from_pandas(frame, ev.DataDefinition(**roles))).save_html(target)


if __name__ == "__main__":
    main(*sys.argv[1:])
