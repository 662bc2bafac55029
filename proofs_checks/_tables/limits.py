"""The largest table that is taken. A larger one is refused before any work on it starts."""

MOST_ROWS = 5_000_000
MOST_COLUMNS = 2_000
MOST_CELLS = 100_000_000
MOST_CLASSES = 100


def check_size(n_rows: int, n_columns: int) -> None:
    """Raise a ValueError if a table with at least so many rows and columns is past a limit."""
    if n_columns > MOST_COLUMNS:
        raise ValueError(
            f"The table has {n_columns:,} columns, and the limit is {MOST_COLUMNS:,}. "
            "Leave some out."
        )
    if n_rows > (most := min(MOST_ROWS, MOST_CELLS // max(n_columns, 1))):
        raise ValueError(
            f"The table has more than {most:,} rows, which is the limit for {n_columns:,} columns. "
            "Give a random sample of the rows."
        )


def check_class_count(n_classes: int, name: str) -> None:
    """Raise a ValueError if the labels, which the user knows as `name`, are of too many kinds."""
    if n_classes > MOST_CLASSES:
        raise ValueError(
            f"{name} has {n_classes:,} distinct labels, and the limit is {MOST_CLASSES} classes. "
            "Check that it holds classes, and not an id or a measurement."
        )
