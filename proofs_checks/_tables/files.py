"""Open a file by what it holds, whatever its name ends in."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from proofs_checks._tables.cells import Sheet, quoted
from proofs_checks._tables.delimited import read_delimited
from proofs_checks._tables.limits import check_size

_OTHER_FORMATS = {
    (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"): "a workbook or a zip archive. Save the table as CSV",
    (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh91AY"): "compressed. Unpack it",
    (b"\xff\xfe", b"\xfe\xff"): "UTF-16 text, from row 1 on. Save it as CSV in UTF-8",
}


def open_sheet(path: Path, label: str) -> Sheet:
    """The file's table. In a text file, the name of the `label` column finds the header."""
    if not path.is_file():
        fault = "is a folder or a pipe" if path.exists() else "does not exist"
        raise OSError(f"{path} {fault}. Give one CSV, TSV or Parquet file.")
    with path.open("rb") as file:
        start = file.read(8)
    for signatures, fault in _OTHER_FORMATS.items():
        if start.startswith(signatures):
            raise ValueError(f"{path} is {fault}.")
    is_parquet = start.startswith(b"PAR1\x15")  # the last byte tells it from a column's name
    sheet = _read_parquet(path) if is_parquet else read_delimited(path, label)
    if not len(sheet.rows):
        raise ValueError(f"{path} has column names but no rows. Give a row for each case.")
    return sheet


def _read_parquet(path: Path) -> Sheet:
    advice = "Write the file again, with plain types or as CSV."
    try:
        file = pq.ParquetFile(path)
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{path} cannot be read as Parquet ({error}). {advice}") from error
    names, n_rows = file.schema_arrow.names, file.metadata.num_rows
    check_size(n_rows, len(names))

    def read(index: int) -> pa.Array:
        try:
            cells = file.read([names[index]]).column(names[index]).combine_chunks()
            cells.validate(full=True)
        except (pa.ArrowException, OSError) as error:
            raise ValueError(
                f"The column {quoted(names[index])} cannot be read ({error}). {advice}"
            ) from error
        return cells

    stored = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
    unused = {index: "a pandas index" for index, name in enumerate(names) if name in stored}
    notes = [f"Read {n_rows:,} rows of Parquet."]
    rows = np.arange(1, n_rows + 1)
    return Sheet([name.strip() for name in names], read, rows, "", unused, notes)
