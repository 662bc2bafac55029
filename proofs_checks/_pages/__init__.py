"""Self-contained HTML, rendered from the dicts of reports and studies.

Matplotlib and Jinja2 are slow to import, so they wait until a page is asked for.
"""

from collections.abc import Mapping
from typing import Any

__all__ = ["report_fragment", "report_page", "study_fragment", "study_page"]

Data = Mapping[str, Any]


def report_page(data: Data) -> str:
    """A whole document for a report of `verify` or `audit`."""
    from proofs_checks._pages.rendering import render_report

    return render_report(data, whole=True)


def report_fragment(data: Data) -> str:
    """The same for a notebook, with the claims that came out as expected folded away."""
    from proofs_checks._pages.rendering import render_report

    return render_report(data, whole=False)


def study_page(data: Data, figures: Mapping[str, Any]) -> str:
    """A whole document for a study, followed by Matplotlib figures under their captions."""
    from proofs_checks._pages.rendering import render_study

    return render_study(data, figures, whole=True)


def study_fragment(data: Data) -> str:
    """The same for a notebook."""
    from proofs_checks._pages.rendering import render_study

    return render_study(data, {}, whole=False)
