"""Rows of numbers: the reference tables, and the statistics and frames of runs."""
import csv
from pathlib import Path
from statistics import fmean
from typing import Any, Iterable

import particles_dem as dem

ROOT = Path(__file__).resolve().parent.parent
TEST_DATA = ROOT / "tests" / "data"


class Row:
    def __init__(self, cells: dict[str, Any]) -> None:
        self.cells = cells

    def __contains__(self, column: str) -> bool:
        return column in self.cells and bool(self.cells[column] != "")

    def __getitem__(self, column: str) -> float:
        return float(self.cells[column])

    def or_zero(self, column: str) -> float:
        return self[column] if column in self else 0.0


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="", encoding="utf-8") as stream:
        return [Row(cells) for cells in csv.DictReader(stream)]


def rows_of(table: dem.Table) -> list[Row]:
    return [Row(cells) for cells in table.rows()]


def reference(name: str, **wanted: float) -> list[Row]:
    """The rows of a table that have the wanted values, less those made with laws that we do not follow."""
    return [row for row in read_rows(TEST_DATA / "reference" / f"{name}.csv")
            if row.or_zero("x_t") == 0 and row.cells.get("damping") != "tsuji"
            and all(row[column] == value for column, value in wanted.items())]


def column_mean(rows: Iterable[Row], column: str) -> float:
    return fmean(row[column] for row in rows)
