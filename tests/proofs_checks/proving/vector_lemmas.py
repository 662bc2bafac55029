"""Lemmas about any number of classes. Each takes a nudge, and is false once that is positive."""

from sympy import (
    Abs,
    Eq,
    Equivalent,
    IndexedBase,
    KroneckerDelta,
    Max,
    Min,
    Piecewise,
    Product,
    Rational,
    S,
    Sum,
    Symbol,
    exp,
    log,
    sqrt,
    symbols,
)

from theory import Every, Statement, binary_entropy, xlogy

p, q, a, b, M = (IndexedBase(name, real=True) for name in "pqabM")
i, j, k = symbols("i j k", integer=True)
K = Symbol("K", integer=True, positive=True)
m, t, low, high = symbols("m t low high", real=True)
NUDGE = Rational(1, 1000)


def total(term, index=k):
    return Sum(term, (index, 1, K))


def each(formula, index=k):
    return Every(formula, (index, 1, K))


def closed(v):
    return each(v[k] >= 0), Eq(total(v[k]), 1)


def inner(v):
    return each(v[k] > 0), Eq(total(v[k]), 1)


in_range = (j >= 1, j <= K)
likeliest = (K >= 2, *in_range, each(p[k] <= p[j]))
both = (*inner(p), *inner(q))
miss = 1 - p[j]
kl, closed_kl = total(p[k] * log(p[k] / q[k])), total(xlogy(p[k], p[k] / q[k]))
entropy, closed_entropy = -total(p[k] * log(p[k])), -total(xlogy(p[k], p[k]))
collision, mean = total(p[k] ** 2), total(p[k] * a[k])
distance, overlap = total(Abs(p[k] - q[k])), total(sqrt(p[k] * q[k]))
least = total(p[k] * Min(a[k], 1 - a[k]))
chi2 = total((p[k] - q[k]) ** 2 / q[k])


def norm(v):
    return sqrt(total(v**2))


def risk(decision):
    return total((1 - KroneckerDelta(k, decision)) * p[k])


LEMMAS = {
    "pigeonhole": lambda e: ((each(p[k] <= m), Eq(total(p[k]), 1)), m >= (1 + e) / K),
    "collision": lambda e: (closed(p), collision >= (1 + e) / K),
    "cover_hart_lower": lambda e: ((*closed(p), *likeliest), miss * (1 + e) <= 1 - collision),
    "cover_hart_upper": lambda e: (
        (*closed(p), *likeliest),
        1 - collision <= miss * (2 - (K + e) * miss / (K - 1)),
    ),
    "gibbs": lambda e: (both, kl >= e / 1000),
    "kl_le_chi2": lambda e: (both, kl <= total(p[k] ** 2 / q[k]) - 1 - e / 1000),
    "entropy_le_log": lambda e: (inner(p), entropy <= (1 - e) * log(K)),
    "cauchy_schwarz": lambda e: (
        (),
        total(a[k] * b[k]) ** 2 <= (1 - e) * total(a[k] ** 2) * total(b[k] ** 2),
    ),
    "jensen_square": lambda e: (closed(p), (1 + e) * mean**2 <= total(p[k] * a[k] ** 2)),
    "entry_le_log_sum_exp": lambda e: (in_range, a[j] + e <= log(total(exp(a[k])))),
    "pinsker": lambda e: (both, kl >= (1 + e) * distance**2 / 2),
    "fano": lambda e: (
        (*inner(p), K >= 2, *in_range),
        entropy <= binary_entropy(miss) + miss * log(K - 1) - e,
    ),
    "closed_pinsker": lambda e: ((*closed(p), *inner(q)), closed_kl >= (1 + e) * distance**2 / 2),
    "closed_fano": lambda e: (
        (*closed(p), K >= 2, *in_range),
        closed_entropy <= binary_entropy(miss) + miss * log(K - 1) - e,
    ),
    "closed_gibbs": lambda e: ((*closed(p), *inner(q)), closed_kl >= e),
    "closed_entropy_le_log": lambda e: (closed(p), closed_entropy <= log(K) - e),
    "entropy_ge_zero": lambda e: (closed(p), closed_entropy >= e),
    "entropy_ge_gini": lambda e: (inner(p), entropy >= 1 - collision + e),
    "entropy_ge_renyi": lambda e: (inner(p), entropy >= -log(collision) + e),
    "entropy_ge_min_entropy": lambda e: ((*inner(p), each(p[k] <= m)), entropy >= e - log(m)),
    "some_entry_is_large": lambda e: (closed(p), ~each(p[k] < (1 + e) / K)),
    "entries_le_one": lambda e: (closed(p), each(p[k] <= 1 - e)),
    "collision_le_one": lambda e: (closed(p), collision <= 1 - e),
    "log_sum": lambda e: (
        (each(a[k] > 0), each(b[k] > 0)),
        total(a[k] * log(a[k] / b[k])) >= total(a[k]) * log(total(a[k]) / total(b[k])) + e,
    ),
    "kl_le_log_chi2": lambda e: (both, kl <= log(1 + chi2) - e),
    "kl_ge_hellinger": lambda e: (both, kl >= total((sqrt(p[k]) - sqrt(q[k])) ** 2) + e),
    "kl_ge_bhattacharyya": lambda e: (both, kl >= -2 * log(overlap) + e),
    "overlap_le_one": lambda e: ((*closed(p), *closed(q)), overlap <= 1 - e),
    "distance_le_two": lambda e: ((*closed(p), *closed(q)), distance <= 2 - e),
    "distance_le_chi": lambda e: (both, (1 + e) * distance**2 <= chi2),
    "hellinger_le_distance": lambda e: (
        (*closed(p), *closed(q)),
        total((sqrt(p[k]) - sqrt(q[k])) ** 2) <= (1 - e) * distance,
    ),
    "scheffe": lambda e: (
        (*closed(p), *closed(q)),
        Eq(total(Min(p[k], q[k])), 1 - (1 + e) * distance / 2),
    ),
    "le_cam": lambda e: (both, total(Min(p[k], q[k])) >= overlap**2 / 2 + e * 501),
    "bretagnolle_huber": lambda e: (both, distance**2 / 4 <= 1 - exp(-kl) - e),
    "donsker_varadhan": lambda e: (inner(p), mean + entropy <= log(total(exp(a[k]))) - e),
    "jensen_exp": lambda e: (closed(p), exp(mean) + e <= total(p[k] * exp(a[k]))),
    "jensen_log": lambda e: (
        (*closed(p), each(a[k] > 0)),
        total(p[k] * log(a[k])) + e <= log(mean),
    ),
    "jensen_root": lambda e: (
        (*closed(p), each(a[k] >= 0)),
        total(p[k] * sqrt(a[k])) + e <= sqrt(mean),
    ),
    "mean_absolute_le_root": lambda e: (
        closed(p),
        (1 + e) * total(p[k] * Abs(a[k])) <= sqrt(total(p[k] * a[k] ** 2)),
    ),
    "variance": lambda e: (
        closed(p),
        Eq(total(p[i] * (a[i] - mean) ** 2, i), total(p[k] * a[k] ** 2) - (1 + e) * mean**2),
    ),
    "mean_minimises": lambda e: (
        closed(p),
        total(p[i] * (a[i] - mean) ** 2, i) + e <= total(p[k] * (a[k] - t) ** 2),
    ),
    "popoviciu": lambda e: (
        (*closed(p), each((a[k] >= low) & (a[k] <= high))),
        total(p[k] * a[k] ** 2) - mean**2 <= (1 - e) * (high - low) ** 2 / 4,
    ),
    "mean_le_largest": lambda e: ((*closed(p), each(a[k] <= m)), mean <= m - e),
    "markov": lambda e: (
        (*closed(p), each(a[k] >= 0), t > 0),
        total(Piecewise((p[k], a[k] >= t), (0, True))) <= (1 - e) * mean / t,
    ),
    "chernoff": lambda e: (
        (*closed(p), t >= 0),
        total(Piecewise((p[k], a[k] >= m), (0, True)))
        <= (1 - e) * exp(-t * m) * total(p[k] * exp(t * a[k])),
    ),
    "triangle": lambda e: ((), (1 + e) * Abs(total(a[k])) <= total(Abs(a[k]))),
    "hoelder_sup": lambda e: (
        (each(Abs(a[k]) <= m),),
        (1 + e) * Abs(total(a[k] * b[k])) <= m * total(Abs(b[k])),
    ),
    "l1_le_root_l2": lambda e: ((), (1 + e) * total(Abs(a[k])) <= sqrt(K) * norm(a[k])),
    "l2_le_l1": lambda e: ((), (1 + e) * norm(a[k]) <= total(Abs(a[k]))),
    "minkowski": lambda e: ((), (1 + e) * norm(a[k] + b[k]) <= norm(a[k]) + norm(b[k])),
    "sedrakyan": lambda e: (
        (each(b[k] > 0),),
        total(a[k] ** 2 / b[k]) >= (1 + e) * total(a[k]) ** 2 / total(b[k]),
    ),
    "harmonic_mean": lambda e: (inner(p), total(1 / p[k]) >= K**2 + e),
    "root_sum": lambda e: (closed(p), total(sqrt(p[k])) <= sqrt(K) - e),
    "am_gm": lambda e: ((each(a[k] > 0),), total(log(a[k])) / K + e <= log(total(a[k]) / K)),
    "am_gm_product": lambda e: (
        (each(a[k] > 0),),
        (1 + e) * Product(a[k], (k, 1, K)) <= (total(a[k]) / K) ** K,
    ),
    "log_sum_exp_le": lambda e: ((each(a[k] <= m),), log(total(exp(a[k]))) <= m + log(K) - e),
    "softmax": lambda e: ((), Eq(total(exp(a[i]) / total(exp(a[k])), i), 1 + e)),
    "hellman_raviv": lambda e: (
        (*inner(p), *likeliest),
        miss * (1 + e) <= entropy / (2 * log(2)),
    ),
    "hinge": lambda e: (
        closed(p),
        total(Piecewise((p[k], a[k] <= 0), (0, True))) <= (1 - e) * total(p[k] * Max(0, 1 - a[k])),
    ),
    "argmin_eq_argmax": lambda e: (
        in_range,
        Equivalent(each(risk(j) <= risk(i) + e, i), each(p[j] >= p[i], i)),
    ),
    "union_bound": lambda e: (
        (each((p[k] >= 0) & (p[k] <= 1)),),
        Product(1 - p[k], (k, 1, K)) >= 1 - total(p[k]) + e,
    ),
    "product_le_exp": lambda e: (
        (each(p[k] <= 1),),
        Product(1 - p[k], (k, 1, K)) <= exp(-total(p[k])) - e,
    ),
    "telescope": lambda e: ((), Eq(total(a[k] - a[k - 1]), a[K] - a[0] + e)),
    "contraction": lambda e: (
        (t > 0, each(a[k] <= t * a[k - 1])),
        a[K] <= t**K * a[0] - e,
    ),
    "sorted": lambda e: ((each(a[k] >= a[k - 1]),), total(a[k]) <= K * a[K] - e),
    "adagrad": lambda e: (
        (each(a[k] > 0),),
        total(a[k] / sqrt(Sum(a[i], (i, 1, k)))) <= (2 - 300 * e) * sqrt(total(a[k])),
    ),
    "brier": lambda e: (
        (*closed(p), *in_range),
        total((p[k] - KroneckerDelta(k, j)) ** 2) <= 2 - e,
    ),
    "two_entries": lambda e: ((*closed(p), *in_range, i >= 1, i < j), p[i] + p[j] <= 1 - e),
    "majority": lambda e: ((*closed(p), *in_range, p[j] > S.Half - e), each(p[k] <= p[j])),
    "mean_cover_hart": lambda e: (
        (*closed(p), each((a[k] >= 0) & (a[k] <= 1))),
        (1 + e) * total(2 * p[k] * a[k] * (1 - a[k])) <= 2 * least * (1 - least),
    ),
    "exchange": lambda e: ((), Eq(total(total(M[i, k]), i), total(total(M[i, k], i)) + e)),
    "mixture": lambda e: (
        (Eq(total(p[k]), 1), each(Eq(total(M[i, k]), 1), i)),
        Eq(total(total(p[i] * M[i, k], i)), 1 + e),
    ),
    "fifty_terms": lambda e: (
        (),
        50 * Sum(a[k] ** 2, (k, 1, 50)) + 1 >= (1 + e) * Sum(a[k], (k, 1, 50)) ** 2,
    ),
    "pairs": lambda e: (
        (),
        Eq(
            total(total((a[i] - a[k]) ** 2), i),
            2 * K * total(a[k] ** 2) - (2 + e) * total(a[k]) ** 2,
        ),
    ),
}


def lemma(name, nudge=S.Zero):
    return Statement(*LEMMAS[name](nudge))
