"""What the runs hand to the plots: figures with their tolerances, and curves, as JSON."""
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Iterable, Literal

Source = Literal["particles", "LAMMPS", "theory", "experiment", "miss"]


@dataclass(frozen=True)
class Figure:
    name: str
    measured: float
    reference: float
    tolerance: float | None  # None for a figure that is shown but not judged
    relative: bool = True
    theory: float | None = None
    required: bool = True  # if not, a miss is shown as one, and fails nothing
    is_floor: bool = False  # the reference is a bound, which the figure must lie above

    @property
    def difference(self) -> float:
        return (self.measured - self.reference) / (self.reference if self.relative else 1)

    @property
    def passes(self) -> bool:
        if self.is_floor:
            return self.measured > self.reference
        return self.tolerance is None or abs(self.difference) <= self.tolerance


@dataclass(frozen=True)
class Curve:
    topic: str
    source: Source
    label: str
    x: list[float]
    y: list[float]
    tolerance: float | None = None  # of y


@dataclass
class Outcome:
    figures: list[Figure] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)

    def add_curve(self, topic: str, source: Source, label: str, points: Iterable[tuple[float, float]]) -> None:
        listed = list(points)
        if listed:
            self.curves.append(Curve(topic, source, label, [x for x, _ in listed], [y for _, y in listed]))

    def add_measurements(self, topic: str, figures_by_x: list[tuple[float, Figure]]) -> None:
        """The points of an experiment, which share an absolute tolerance."""
        figures = [figure for _, figure in figures_by_x]
        self.figures += figures
        self.curves.append(Curve(topic, "experiment", "", [x for x, _ in figures_by_x],
                                 [figure.reference for figure in figures], figures[0].tolerance))
        self.add_curve(topic, "miss", "", ((x, figure.reference) for x, figure in figures_by_x if not figure.passes))

    def select(self, topic: str, source: Source) -> list[Curve]:
        return [curve for curve in self.curves if (curve.topic, curve.source) == (topic, source)]


@dataclass
class Results:
    backend: str
    cases: dict[str, Outcome] = field(default_factory=dict)

    @property
    def misses(self) -> list[Figure]:
        return [figure for outcome in self.cases.values() for figure in outcome.figures if not figure.passes]

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")

    @staticmethod
    def load(path: Path) -> "Results":
        stored = json.loads(path.read_text(encoding="utf-8"))
        return Results(stored["backend"], {
            name: Outcome([Figure(**figure) for figure in case["figures"]],
                          [Curve(**curve) for curve in case["curves"]])
            for name, case in stored["cases"].items()})


def above(name: str, measured: float, floor: float) -> Figure:
    return Figure(name, measured, floor, None, relative=False, is_floor=True)


def worst(figures: Iterable[Figure]) -> Figure:
    return max(figures, key=lambda figure: (not figure.passes, abs(figure.difference)))


def format_value(value: float | None) -> str:
    return "" if value is None else f"{value:#.4g}".removesuffix(".") if abs(value) < 9999.5 else f"{value:.0f}"


def format_cells(figure: Figure) -> list[str]:
    scale, unit = (100, " %") if figure.relative else (1, "")
    judged = figure.tolerance is not None or figure.is_floor
    return [figure.name, format_value(figure.measured), format_value(figure.reference), format_value(figure.theory),
            f"{float(f'{figure.difference * scale:.2g}'):+g}{unit}" if figure.difference else "0",
            "above" if figure.is_floor else "" if figure.tolerance is None else f"{figure.tolerance * scale:.2g}{unit}",
            "" if not judged else "yes" if figure.passes else "**NO**" if figure.required else "**miss**"]


def format_table(results: Results, aligned: bool) -> str:
    rows = [["Case", "Figure", "particles", "Reference", "Theory", "Difference", "Tolerance", "Within"]]
    for name, outcome in results.cases.items():
        rows += [[name if k == 0 else "", *format_cells(figure)] for k, figure in enumerate(outcome.figures)]
    return format_rows(rows, aligned)


def format_rows(rows: list[list[str]], aligned: bool) -> str:
    """Markdown, which reads in a terminal too if it is aligned."""
    widths = [max(map(len, column)) if aligned else 0 for column in zip(*rows)]
    lines = ["| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths)) + " |" for row in rows]
    lines.insert(1, "|" + "|".join("-" * max(width + 2, 3) for width in widths) + "|")
    return "\n".join(lines)
