import re

import pytest

from proofs_checks._tables.labelled import read_labelled


@pytest.fixture
def read(tmp_path):
    """Read a file with these contents, whose labels are in the column y."""

    def read(contents, label="y", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return read_labelled(path, label, **options)

    return read


@pytest.fixture
def refused(read):
    """Assert that reading the contents fails, with this text in the message."""

    def refused(contents, message, **options):
        with pytest.raises(ValueError, match=re.escape(message)):
            read(contents, **options)

    return refused
