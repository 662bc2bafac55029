"""The sentences of a report, which pages share with the terminal."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from proofs_checks._notation.numbers import counted

Item = TypeVar("Item")

_ALONE = {
    "proved": "The claim is proved",
    "passed": "The claim passed its tests, but has no proof",
    "refuted": "The claim is refuted",
    "inconclusive": "The claim has no verdict",
}


def by_topic(items: Iterable[Item], name: Callable[[Item], str]) -> dict[str, list[Item]]:
    """Group claims or results by the part of their name before the dot, or "" if it has none."""
    topics: dict[str, list[Item]] = {}
    for item in items:
        topic, dot, _ = name(item).partition(".")
        topics.setdefault(topic if dot else "", []).append(item)
    return topics


def status_words(result: Mapping[str, Any]) -> str:
    """A result's status, and for a claim known to be false, whether that was the one expected."""
    if result["expect"] == "refuted":
        return "refuted as expected" if result["ok"] else f"{result['status']} (expected refuted)"
    return result["status"]


def report_verdict(data: Mapping[str, Any]) -> str:
    ran = [result for result in data["results"] if result["status"] not in ("skipped", "waived")]
    audit = data["kind"] == "audit"
    if not audit and len(ran) == 1 and ran[0]["expect"] == "holds" and ran[0]["status"] in _ALONE:
        return _ALONE[ran[0]["status"]]
    total = counted(len(ran), "check" if audit else "claim")
    if wrong := sum(not result["ok"] for result in ran):
        return f"{wrong} of {total} did not {'pass' if audit else 'come out as expected'}"
    if not ran:
        return "Nothing was checked"
    return (
        f"{'All ' if len(ran) > 1 else ''}{total} {'passed' if audit else 'came out as expected'}"
    )
