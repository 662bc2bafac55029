"""Problems whose every risk is known, and which of an assessment's intervals miss the truth."""

from collections import Counter
from functools import cache

import numpy as np

import theory
from proofs_checks import assess

ABSTAIN = 0.2
TABLE = np.random.default_rng(0).uniform(0.05, 0.95, 24)
TABLE_RISK = np.minimum(TABLE, 1 - TABLE).mean()
HARD = ("table", "costly table", "noise", "unlearnable")


def table(n, rng):
    cell = rng.integers(24, size=n)
    return np.column_stack([cell % 2, cell // 2 % 3, cell // 6]), TABLE[cell]


def draw(name, n, rng, n_noise=200):
    """Rows and their posteriors."""
    if name in theory.NAMES:
        X, _ = named(name).sample(n, rng=rng)
        return X, named(name).eta(X)
    if name == "noise":
        X, p = rng.normal(size=(n, n_noise)), np.full(n, 0.4)
    elif name == "unlearnable":
        X = rng.random((n, 2))
        p = np.floor(X[:, 0] * 2**40) % 2
    else:
        X, p = table(n, rng)
    return X, np.column_stack([1 - p, p])


named = cache(theory.named)


def labels(eta, rng):
    return (rng.random((len(eta), 1)) > eta.cumsum(axis=1)[:, :-1]).sum(axis=1)


def loss_of(name, K):
    return np.array([[0.0, 1.0], [4.0, -0.5]]) if name == "costly table" else 1 - np.eye(K)


def output(model, X, eta):
    if model == "bayes":
        return eta
    if model == "blind":
        p = np.where(X[:, 0] > 0.5, 0.9, 0.3)
        return np.column_stack([1 - p, p])
    tilted = eta * 4.0 ** np.arange(eta.shape[1])
    return tilted / tilted.sum(axis=1, keepdims=True)


@cache
def truth(name, model):
    """Means of exact conditional risks over so many rows that their error is about 0.001."""
    X, eta = draw(name, 200_000, np.random.default_rng(10**6), n_noise=1)
    loss, proba = loss_of(name, eta.shape[1]), output(model, X, eta)
    risks, believed = eta @ loss, proba @ loss
    own = risks[np.arange(len(eta)), -1 - believed[:, ::-1].argmin(axis=1)]  # the last of a tie
    declines = believed.min(axis=1) > ABSTAIN + 1e-9
    excess = (own - risks.min(axis=1)).mean()
    is_recoverable = model != "blind"  # the other outputs determine the posterior
    return {
        "bayes_risk": risks.min(axis=1).mean(),
        "risk": own.mean(),
        "excess_risk": excess,
        "recalibration": excess if is_recoverable else own.mean() - risks.mean(axis=0).min(),
        "constant": risks.mean(axis=0).min(),
        "share": declines.mean(),
        "abstaining": np.where(declines, ABSTAIN, own).mean(),
    }


def missed(name, model, n, seed, confidence=0.95):
    """The intervals that miss, with "any" if one does. The model "none" gives no predictions."""
    rng = np.random.default_rng(seed)
    X, eta = draw(name, n, rng)
    K = eta.shape[1]
    given = {} if model == "none" else {"proba": output(model, X, eta), "abstain": ABSTAIN}
    options = {"classes": range(K), "loss": loss_of(name, K), "confidence": confidence}
    found = assess(labels(eta, rng), X=X, **given, **options, rng=seed).to_dict()
    if given:
        found |= {"share": found["abstention"]["share"], "abstaining": found["abstention"]["risk"]}
    misses = [
        key
        for key, value in truth(name, "bayes" if model == "none" else model).items()
        if (ends := found.get(key))
        and not ends["low"] - 1e-12 <= max(value, 0) <= ends.get("high", np.inf) + 1e-12
    ]
    return Counter(misses + ["any"] * bool(misses))
