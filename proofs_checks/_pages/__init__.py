"""Self-contained HTML, and LaTeX, rendered from the dicts of reports and studies.

Matplotlib and Jinja2 are slow to import, so import `rendering` only when a page is asked for.
"""
