"""Fit a model to 300 rows of the German credit data, and write its output on the other 700.

german_credit.csv is Statlog (German Credit Data), by Hans Hofmann (1994), from the UCI Machine
Learning Repository, https://doi.org/10.24432/C5NC77, under CC BY 4.0. The names of the columns are
added, and the outcomes 1 and 2 are written "good" and "bad".
"""

from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

if __name__ == "__main__":
    table = pd.read_csv(Path(__file__).with_name("german_credit.csv"))
    X, y = table.drop(columns="outcome"), table["outcome"]
    encoder = make_column_transformer(
        (StandardScaler(), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    model = make_pipeline(encoder, LogisticRegression(C=0.1)).fit(X[:300], y[:300])
    output = {"p_bad": model.predict_proba(X[300:])[:, 0], "decision": model.predict(X[300:])}
    table[300:].assign(**output).round(4).to_csv("scored.csv", index=False)
