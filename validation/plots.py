"""The pictures of docs/validation.md. Dots and solid lines are ours, rings are LAMMPS's, and dashes are theory."""
import io
import math
from dataclasses import replace
from pathlib import Path
from typing import Any, Callable

from matplotlib import rcParams
from matplotlib.collections import EllipseCollection
from matplotlib.figure import Figure as Canvas
from matplotlib.lines import Line2D
from PIL import Image

from validation.results import Curve, Outcome, Results

Axes = Any
Style = dict[str, Any]

DOTS: Style = {"linestyle": "", "marker": "o", "markersize": 3.2}
LINE: Style = {"linewidth": 1.5}
RINGS: Style = {"linestyle": "", "marker": "o", "markersize": 8, "fillstyle": "none", "markeredgewidth": 0.9}
DASHES: Style = {"linestyle": "--", "linewidth": 1, "color": "0.3", "zorder": 1}
FAINT_LINE: Style = {"linewidth": 1, "color": "0.7", "zorder": 1}
CROSSES: Style = {"linestyle": "", "marker": "x", "markersize": 6, "color": "black"}
MESH_LINE: Style = {"linestyle": ":", "linewidth": 1.5, "color": "black"}
MEASURED: Style = {"linestyle": "", "marker": "s", "markersize": 4, "color": "black"}
MISSED: Style = {**MEASURED, "markersize": 7, "color": "#d55e00", "zorder": 3}
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7")
WIDTH_INCHES, DOTS_PER_INCH, PALETTE_SIZE = 10, 100, 96
GRAIN_DIAMETER_MM, CLUMP_DIAMETER_MM, SAND_DIAMETER_MM = 5, 5.9, 3

IMPACT_PANELS = (
    ("Two spheres, head on", "overlap, mm", "force, kN"),
    ("Sphere on a plane", "overlap, mm", "force, kN"),
    ("Damped rebound", "restitution", "rebound ratio"),
    ("Oblique, by angle", "degrees from the normal", "Rω / V after"),
    ("Oblique, by speed", "sideways speed / V before", "Rω / V after"),
    ("Spinning, on a plane", "Rω / V before", "sideways speed / V after"),
    ("Two spinning spheres", "Rω / V before", "sideways speed / V after"),
    ("Spinning, on a sphere", "Rω / V before", "sideways speed / V after"),
)


def new_canvas(height_inches: float) -> Canvas:
    rcParams.update({"font.size": 9, "axes.titlesize": 10, "axes.spines.top": False, "axes.spines.right": False,
                     "legend.frameon": False, "legend.fontsize": 8.5})
    return Canvas(figsize=(WIDTH_INCHES, height_inches), dpi=DOTS_PER_INCH, constrained_layout=True)


def draw(axes: Axes, curves: list[Curve], style: Style) -> None:
    for curve, colour in zip(curves, COLOURS):
        axes.plot(curve.x, curve.y, **{"color": colour, **style})


def key(label: str, style: Style) -> Line2D:
    return Line2D([], [], label=label, **{"color": "0.3", **style})


def colour_keys(curves: list[Curve]) -> list[Line2D]:
    return [key(curve.label, {"linestyle": "", "marker": "s", "color": colour})
            for curve, colour in zip(curves, COLOURS)]


def compare(axes: Axes, outcome: Outcome, topic: str, our_style: Style) -> None:
    draw(axes, outcome.select(topic, "theory"), DASHES)
    draw(axes, outcome.select(topic, "LAMMPS"), RINGS)
    draw(axes, outcome.select(topic, "particles"), our_style)


def plot_impacts(results: Results) -> Canvas:
    outcome, canvas = results.cases["impacts"], new_canvas(5.6)
    for number, (axes, (title, x_label, y_label)) in enumerate(zip(canvas.subplots(2, 4).flat, IMPACT_PANELS), 1):
        topic = f"test {number}"
        compare(axes, outcome, topic, DOTS)
        axes.set(title=f"{number}. {title}", xlabel=x_label, ylabel=y_label)
        if number >= 5:
            axes.set_xscale("log")
            axes.xaxis.set_major_formatter("{x:g}")
        # Room for the legend above the points.
        bottom, top = axes.get_ylim()
        axes.set_ylim(bottom, top + 0.3 * (top - bottom))
        axes.legend(handles=colour_keys(outcome.select(topic, "particles")), loc="upper left", fontsize=7.5,
                    handletextpad=0, borderpad=0, labelspacing=0.2)
    canvas.suptitle(" ", fontsize=16)
    canvas.legend(handles=[key("particles", DOTS), key("LAMMPS", RINGS), key("theory", DASHES)], ncol=3,
                  loc="upper center")
    return canvas


def plot_packing(results: Results) -> Canvas:
    outcome, canvas = results.cases["packing"], new_canvas(3.4)
    profile, seeds = canvas.subplots(1, 2)
    slab: Style = {**RINGS, "linestyle": "-", "linewidth": 0.7}
    draw(profile, outcome.select("profile", "particles"), LINE)
    draw(profile, outcome.select("profile", "LAMMPS"), slab)
    profile.set(title="Through the bed, in layers of 5 mm", xlabel="height, mm", ylabel="packing fraction",
                xlim=(0, 100), ylim=(0.5, 0.7))
    profile.legend(handles=[*colour_keys(outcome.select("profile", "particles")), key("particles", LINE),
                            key("LAMMPS, whole slab", slab)], loc=(0.1, 0.02), ncol=2)
    compare(seeds, outcome, "seeds", DOTS)
    seeds.set(title="In the slab, for each seed", xlabel="packing fraction", ylabel="contacts per grain")
    seeds.margins(0.1)
    seeds.legend(handles=[key("particles", DOTS), key("LAMMPS", RINGS)])
    return canvas


def plot_beverloo(results: Results) -> Canvas:
    outcome, mesh, canvas = results.cases["silo"], results.cases["silo-mesh"], new_canvas(3.8)
    mass, rate = canvas.subplots(1, 2)
    compare(mass, outcome, "mass", LINE)
    draw(mass, mesh.select("mass", "particles"), MESH_LINE)
    mass.set(title="Draining, mean of three seeds", xlabel="time since opening, s", ylabel="mass in the silo, kg")
    mass.legend(handles=[*colour_keys(outcome.select("mass", "particles")), key("particles", LINE),
                         key("particles, mesh walls", MESH_LINE), key("LAMMPS", RINGS)], loc="lower left")
    compare(rate, outcome, "rate", DOTS)
    draw(rate, mesh.select("rate", "particles"), CROSSES)
    rate.set(title="Steady flow, for each seed", xlabel="diameter of the hole, mm", ylabel="flow, kg/s")
    rate.legend(handles=[key("particles", DOTS), key("particles, mesh walls", CROSSES), key("LAMMPS", RINGS),
                         key(f"Beverloo's law, {outcome.select('rate', 'theory')[0].label}", DASHES)])
    return canvas


def plot_janssen(results: Results) -> Canvas:
    outcome, canvas = results.cases["janssen"], new_canvas(3.4)
    stress, wall = canvas.subplots(1, 2, sharey=True)
    compare(stress, outcome, "stress", DOTS)
    draw(stress, outcome.select("hydrostatic", "theory"), FAINT_LINE)
    (law,) = outcome.select("stress", "theory")
    stress.set(title="In the bed, mean of three seeds", xlabel="depth, mm", ylabel="stress, Pa",
               ylim=(0, 2 * max(law.y)))
    stress.legend(handles=[key("vertical stress", {**DOTS, "color": COLOURS[0]}), key("hydrostatic", FAINT_LINE),
                           key(f"Janssen's law, {law.label}", DASHES)], loc="lower right")
    draw(wall, outcome.select("wall", "particles"), DOTS)
    wall.set(title="On the wall", xlabel="depth, mm")
    wall.legend(handles=colour_keys(outcome.select("wall", "particles")), loc="lower right", ncol=2)
    return canvas


def draw_deposit(axes: Axes, deposit: Curve, colour: str, diameter_mm: float, title: str) -> None:
    axes.add_collection(EllipseCollection(
        diameter_mm, diameter_mm, 0, units="xy", offsets=list(zip(deposit.x, deposit.y)),
        offset_transform=axes.transData, facecolor=colour, edgecolor="white", linewidth=0.3))
    axes.set(title=title, xlim=(0, 320), ylim=(0, 80), aspect="equal", ylabel="z, mm")


def plot_column(results: Results) -> Canvas:
    outcome, canvas = results.cases["column"], new_canvas(3.8)
    panels = canvas.subplot_mosaic([["upper", "reach"], ["lower", "reach"]], gridspec_kw={"width_ratios": [3, 2]})
    for name, deposit, colour in zip(("upper", "lower"), outcome.select("deposit", "particles"), COLOURS):
        draw_deposit(panels[name], deposit, colour, GRAIN_DIAMETER_MM, f"The deposit at {deposit.label}, first seed")
    panels["lower"].set(xlabel="x, mm")
    reach = panels["reach"]
    compare(reach, outcome, "reach", LINE)
    reach.set(title="Spread, mean of three seeds", xlabel="x, mm", ylabel="mass within x, %", xlim=(0, 320))
    reach.legend(handles=[*colour_keys(outcome.select("reach", "particles")), key("particles", LINE),
                          key("LAMMPS", RINGS)], loc="lower right")
    return canvas


def plot_cooling(results: Results) -> Canvas:
    outcome, canvas = results.cases["cooling"], new_canvas(3.4)
    energy, straightened = canvas.subplots(1, 2)
    compare(energy, outcome, "energy", DOTS)
    energy.set(title="Kinetic energy, mean of three seeds", xlabel="time, s", ylabel="K / K0", yscale="log")
    energy.yaxis.set_major_formatter("{x:g}")
    energy.legend(handles=[key("particles", DOTS), key("LAMMPS", RINGS), key("Haff's law", DASHES)])
    slowing = [replace(curve, y=[1 / math.sqrt(ratio) - 1 for ratio in curve.y]) for curve in outcome.curves]
    compare(straightened, Outcome(curves=slowing), "energy", DOTS)
    straightened.set(title="The same, as a line of slope 1/τ", xlabel="time, s", ylabel="√(K0 / K) − 1")
    return canvas


def plot_tumbling(results: Results) -> Canvas:
    outcome, canvas = results.cases["tumbling"], new_canvas(3.4)
    axes = canvas.subplots()
    draw(axes, outcome.select("spin", "particles"), LINE)
    draw(axes, outcome.select("spin", "theory"), CROSSES)
    axes.set(title="Spin about the body's middle axis", xlabel="time, s", ylabel="rad/s")
    axes.legend(handles=[*colour_keys(outcome.select("spin", "particles")), key("particles", LINE),
                         key("flips, by Euler's equations", CROSSES)], loc="center left", bbox_to_anchor=(1, 0.5))
    return canvas


def plot_heap(results: Results) -> Canvas:
    outcome, canvas = results.cases["heap"], new_canvas(5.2)
    panels = canvas.subplot_mosaic([["deposit", "deposit"], ["reach", "seeds"]])
    (deposit,) = outcome.select("deposit", "particles")
    draw_deposit(panels["deposit"], deposit, COLOURS[0], CLUMP_DIAMETER_MM,
                 "The first seed's heap, with each clump as a sphere of its volume")
    compare(panels["reach"], outcome, "reach", LINE)
    panels["reach"].set(title="Spread, mean of five seeds", xlabel="x, mm", ylabel="mass within x, %")
    panels["reach"].legend(handles=[key("particles", LINE), key("LAMMPS", RINGS)], loc="lower right")
    compare(panels["seeds"], outcome, "seeds", DOTS)
    panels["seeds"].set(title="For each seed", xlabel="packing fraction at release", ylabel="slope, degrees")
    panels["seeds"].margins(0.3)
    panels["seeds"].legend(handles=[key("particles", DOTS), key("LAMMPS", RINGS)], loc="upper left", frameon=True)
    return canvas


def plot_cantilever(results: Results) -> Canvas:
    outcome, canvas = results.cases["cantilever"], new_canvas(3.4)
    bent, ringing = canvas.subplots(1, 2)
    draw(bent, outcome.select("bent", "particles"), {**DOTS, **LINE, "linestyle": "-"})
    draw(bent, outcome.select("bent", "theory"), CROSSES)
    bent.set(title="Under the large load", xlabel="x, mm", ylabel="z, mm", aspect="equal")
    bent.legend(handles=[*colour_keys(outcome.select("bent", "particles")), key("reference tip", CROSSES)])
    draw(ringing, outcome.select("ringing", "particles"), LINE)
    ringing.set(title="Under a sudden small load", xlabel="time, in reference periods",
                ylabel="deflection / static deflection")
    return canvas


def plot_bridges(results: Results) -> Canvas:
    outcome, canvas = results.cases["bridges"], new_canvas(3.4)
    pull, rebound = canvas.subplots(1, 2)
    for axes, topic in ((pull, "pull"), (rebound, "rebound")):
        draw(axes, outcome.select(topic, "particles"), LINE)
        draw(axes, outcome.select(topic, "theory"), CROSSES)
    pull.set(title="Drawn apart slowly", xlabel="gap, mm", ylabel="pull, mN")
    pull.legend(handles=[*colour_keys(outcome.select("pull", "particles")), key("reference", CROSSES)])
    rebound.set(title="Head on", xlabel="speed before, m/s", ylabel="speed after, m/s")
    return canvas


def plot_wet_heap(results: Results) -> Canvas:
    outcome, canvas = results.cases["wet-heap"], new_canvas(3.2)
    panels = canvas.subplots(2, len(outcome.select("dry", "particles")), sharex=True, sharey=True)
    for row, topic, colour in zip(panels, ("wet", "dry"), COLOURS):
        for axes, section, fit in zip(row, outcome.select(topic, "particles"), outcome.select(topic, "theory")):
            draw_deposit(axes, section, colour, SAND_DIAMETER_MM, section.label)
            draw(axes, [fit], {**DASHES, "color": "black", "zorder": 3})
            axes.set(xlim=(-75, 75), ylim=(0, 55), xlabel="x, mm")
            axes.label_outer()
    return canvas


def plot_plastic(results: Results) -> Canvas:
    outcome, canvas = results.cases["plastic"], new_canvas(2.8)
    cycles = outcome.select("cycle", "particles")
    for axes, cycle, points in zip(canvas.subplots(1, len(cycles), sharey=True), cycles,
                                   outcome.select("cycle", "theory")):
        axes.axhline(0, **FAINT_LINE)
        draw(axes, [cycle], LINE)
        draw(axes, [points], CROSSES)
        axes.set(title=cycle.label, xlabel="overlap, µm")
    canvas.axes[0].set(ylabel="force, mN")
    canvas.axes[0].legend(handles=[key("particles", {**LINE, "color": COLOURS[0]}), key("reference", CROSSES)])
    return canvas


def plot_compaction(results: Results) -> Canvas:
    outcome, canvas = results.cases["compaction"], new_canvas(3.4)
    crushing, strength = canvas.subplots(1, 2, sharey=True)
    draw(crushing, outcome.select("crushing", "particles"), LINE)
    crushing.set(title="Crushing, first seed", xlabel="travel of the punch, mm", ylabel="stress, kPa")
    draw(strength, outcome.select("strength", "particles"), DOTS)
    strength.set(title="Unconfined strength, for each seed", xlabel="pressing stress, kPa", xlim=(0, None))
    strength.legend(handles=colour_keys(outcome.select("crushing", "particles")), loc="upper left")
    return canvas


def compare_with_experiment(axes: Axes, outcome: Outcome, topic: str) -> None:
    draw(axes, outcome.select(topic, "particles"), LINE)
    for curve in outcome.select(topic, "experiment"):
        axes.errorbar(curve.x, curve.y, curve.tolerance, elinewidth=0.9, capsize=3, **MEASURED)
    draw(axes, outcome.select(topic, "miss"), MISSED)
    axes.legend(handles=[key("particles", {**LINE, "color": COLOURS[0]}),
                         key("measured, with the tolerance", MEASURED), key("measured, and missed", MISSED)],
                loc="lower right")


def plot_oblique(results: Results) -> Canvas:
    canvas = new_canvas(3.8)
    panels = {"tangential speed ratio": "Tangential speed of the centre, after / before", "spin, rad/s": "Spin after"}
    for axes, (topic, title) in zip(canvas.subplots(1, 2), panels.items()):
        compare_with_experiment(axes, results.cases["oblique"], topic)
        axes.set(title=title, xlabel="degrees from the normal", ylabel=topic)
    return canvas


def plot_hopper(results: Results) -> Canvas:
    canvas = new_canvas(3.8)
    axes = canvas.subplots()
    compare_with_experiment(axes, results.cases["hopper"], "discharged")
    axes.set(title="Draining, mean of three seeds", xlabel="time since opening, s", ylabel="discharged, % of the mass")
    return canvas


PLOTS: dict[str, Callable[[Results], Canvas]] = {
    "impacts": plot_impacts, "packing": plot_packing, "beverloo": plot_beverloo, "janssen": plot_janssen,
    "column": plot_column, "cooling": plot_cooling, "tumbling": plot_tumbling, "heap": plot_heap,
    "cantilever": plot_cantilever, "bridges": plot_bridges, "wet-heap": plot_wet_heap, "plastic": plot_plastic,
    "compaction": plot_compaction, "oblique": plot_oblique, "hopper": plot_hopper}


def save(canvas: Canvas, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    full_colour = io.BytesIO()
    canvas.savefig(full_colour, format="png")
    Image.open(full_colour).convert("RGB").quantize(PALETTE_SIZE, method=Image.MAXCOVERAGE).save(path, optimize=True)
