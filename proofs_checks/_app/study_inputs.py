"""The rules, distributions and bounds of `bayesproof study` and `audit`, read from options."""

import ast
import re
from typing import Any

import theory
from proofs_checks._app.loading import build, build_classifier, load_object, parse_parameters
from proofs_checks._app.typed.meaning import as_number
from proofs_checks._app.typed.syntax import parse
from proofs_checks._classifiers import CLASSIFIERS
from proofs_checks._study.rules.own_loss import is_ours

BUILT_IN = {
    name: (each.label, type(each.example)) for name, each in CLASSIFIERS.items() if each.label
}


def read_distribution(text: str) -> theory.Distribution:
    reference, parameters = _split_call(text)
    if ":" not in reference and "." not in reference:
        return theory.named(reference, **parameters)
    target = load_object(reference)
    if callable(target) or parameters:
        target = build(reference, target, parameters)
    if not isinstance(target, theory.Distribution):
        raise ValueError(f"{text} is a {type(target).__name__}. Name a theory.Distribution.")
    return target


def read_distributions(texts: list[str]) -> dict[str, theory.Distribution]:
    distributions = {}
    for text in texts:
        label, recipe = _split_label(text)
        reference, _ = _split_call(recipe)
        label = label or re.split(r"[:.]", reference)[-1] + recipe.removeprefix(reference).strip()
        if label in distributions:
            raise ValueError(f"Two distributions are named {label!r}. Name one: 'LABEL={recipe}'.")
        distributions[label] = read_distribution(recipe)
    return distributions


def read_bounds(texts: list[str], rules: list[str]) -> dict[str, Any]:
    """Read LABEL=FORMULA. A label may hold "=" too, so it is found among the rules' own."""
    bounds = {}
    for text in texts:
        found = [m for name in rules if (m := re.match(rf"\s*({re.escape(name)})\s*=", text))]
        if not found and (len(rules) > 1 or re.match(r"[^(]*=", text)):
            raise ValueError(f"--bound is {text!r}. Write LABEL=FORMULA, with a label of {rules}.")
        label, start = max(((m[1], m.end()) for m in found), default=(rules[0], 0))
        if label in bounds:
            raise ValueError(f"Two bounds are given for {label!r}. Keep one.")
        bounds[label] = as_number(parse(text[start:]))
    return bounds


def read_rules(texts: list[str], distribution: theory.Distribution, loss: Any) -> dict[str, Any]:
    distribution._read_loss(loss)
    rules = {}
    for text in texts:
        label, recipe = _split_label(text)
        reference, parameters = _split_call(recipe)
        name, target = BUILT_IN.get(reference) or (re.split(r"[:.]", reference)[-1], None)
        label = label or name + recipe.removeprefix(reference).strip().removesuffix("()")
        if label in rules:
            raise ValueError(f"Two rules are named {label!r}. Name one, as in 'LABEL={recipe}'.")
        if target is None and ":" not in reference and "." not in reference:
            raise ValueError(
                f"There is no rule {reference!r}. Give {', '.join(BUILT_IN)}, "
                "package.module:Name or path/to/file.py:name."
            )
        target = target or load_object(reference)
        rules[label] = _build(reference, target, parameters)
        if isinstance(target, type) and is_ours(rules[label]):
            _configure_for_study(rules[label], parameters, distribution, loss)
    return rules


def _build(reference: str, target: Any, parameters: dict[str, Any]) -> Any:
    """A classifier, or a function of n, which the study calls at each size."""
    if callable(target) and not isinstance(target, type) and not hasattr(target, "fit"):
        return lambda n: target(n, **parameters)
    return build_classifier(reference, target, parameters)


def _configure_for_study(
    rule: Any, given: dict[str, Any], distribution: theory.Distribution, loss: Any
) -> None:
    """Tell one of our classifiers what the study knows, unless the user has said otherwise."""
    known = {"classes": list(distribution._sample_labels), "loss": loss}
    if "bounds" in rule.get_params() and distribution._domain == "cube":
        known["bounds"] = (0, 1)
    rule.set_params(**known | given)
    if "loss" not in given and isinstance(rule.classes, list | tuple):
        # A matrix follows the order of `classes`, and the study's is in the distribution's order.
        for order in (list(distribution._sample_labels), list(distribution._labels)):
            if len(rule.classes) == len(order) and all(label in rule.classes for label in order):
                rows = sorted(range(len(order)), key=order.__getitem__)
                matrix = loss and [[loss[true][predicted] for predicted in rows] for true in rows]
                rule.set_params(classes=sorted(order), loss=matrix)
                break


def _split_label(text: str) -> tuple[str, str]:
    labelled = re.fullmatch(r"(?s)((?:[^=(]|\([^=()]*\))*)=(.*)", text)
    return (labelled[1].strip(), labelled[2].strip()) if labelled else ("", text.strip())


def _split_call(text: str) -> tuple[str, dict[str, Any]]:
    """Read "name(a=1, b=word)". Values are literals or bare words, and are never evaluated."""
    # A path may hold brackets, so the call starts at the first that follows a name.
    call = re.fullmatch(r"(?s)([\w.-]+|.*?:[\w.]+)\s*(\(.*\))", text.strip())
    if not call:
        return text.strip(), {}
    try:
        tree: Any = ast.parse(f"f{call[2]}", mode="eval").body
        if tree.args or not isinstance(tree.func, ast.Name):
            raise SyntaxError("a parameter has no name")
    except (SyntaxError, AttributeError, MemoryError, RecursionError) as error:
        raise ValueError(
            f"The parameters of {text!r} cannot be read. Name each, as in 'knn(n_neighbors=5)'."
        ) from error
    return call[1], parse_parameters(map(ast.unparse, tree.keywords))
