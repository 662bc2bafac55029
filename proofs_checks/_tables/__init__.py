"""Users' tables: what each column of a file holds, and the limits on their size."""
