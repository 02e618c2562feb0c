"""Draws sweeps of table.py, one curve each. From the project's root: python3 -m bench.plot_rate SWEEP.json ..."""
import argparse
import json
from itertools import cycle
from pathlib import Path

from validation.plots import COLOURS, DOTS, LINE, new_canvas, save

PICTURE = Path(__file__).resolve().parent.parent / "docs" / "images" / "rate.png"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sweeps", nargs="+", type=Path, help="as written by table.py --sweep --out")
    parser.add_argument("--out", type=Path, default=PICTURE, help="by default, docs/images/rate.png")
    given = parser.parse_args()
    canvas = new_canvas(3.8)
    axes = canvas.subplots()
    for path, colour in zip(given.sweeps, cycle(COLOURS)):
        points = json.loads(path.read_text()).get("sweep")
        if not points:
            parser.error(f"{path} holds no sweep")
        axes.plot([point["particles"] for point in points], [point["particle_steps_per_second"] for point in points],
                  label=f"{points[-1]['scene']}, {points[-1]['device']}", color=colour,
                  **{**DOTS, **LINE, "linestyle": "-"})
    axes.set(xscale="log", yscale="log", xlabel="particles", ylabel="particle-steps/s")
    axes.grid(color="0.9")
    axes.legend()
    save(canvas, given.out)


if __name__ == "__main__":
    main()
