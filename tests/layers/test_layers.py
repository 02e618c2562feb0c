"""The source is in layers, and no files depend on each other in a circle, by includes or by calls."""

import graphlib
import json
import os
import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PUBLIC_HEADER = "sim/particles.h"
PUBLIC_PARTS = "sim/particles"

# Each may use only itself and those after it. A folder that is not listed belongs to its parent.
CLIENTS = ["app", "render"]
LIBRARY = [
    "sim/view", "sim/sweep", "sim/record", "sim/ensemble", "sim/run", "sim/snapshot", "sim/insert", "sim/io",
    "sim/scene", "sim/mesh", "sim/csv", "sim/yaml", "sim/base", PUBLIC_HEADER, PUBLIC_PARTS,
    "kernels/engine", "kernels/cpu", "kernels/cuda", "kernels/sharing", "kernels/device", "kernels/raycast",
    "kernels/passes", "kernels/physics",
]
LAYERS = CLIENTS + LIBRARY


def layer_of(path):
    for rank, layer in enumerate(LAYERS):
        if path == layer or path.startswith(layer + "/"):
            return rank
    raise AssertionError(f"{path} is in no layer; add its folder to LAYERS")


def is_client(path):
    return layer_of(path) < len(CLIENTS)


def includes():
    """For each file, the project's headers that it includes."""
    files = (path for top in ("app", "render", "sim", "kernels") for path in (ROOT / top).rglob("*")
             if path.suffix in (".c", ".h", ".cpp", ".cu", ".cuh"))
    return {str(path.relative_to(ROOT)): {
        str((path.parent / name).relative_to(ROOT)) if (path.parent / name).exists() else name
        for name in re.findall(r'^#include "(.+?)"', path.read_text("utf-8"), re.MULTILINE)} for path in files}


def calls(sources):
    """For each compiled file, the other files whose symbols it needs, with those symbols."""
    build = Path(os.environ["PARTICLES_BUILD"])
    defined, needed = {}, {}
    for entry in json.loads((build / "compile_commands.json").read_text("utf-8")):
        source = os.path.relpath(os.path.realpath(entry["file"]), ROOT)
        words = shlex.split(entry["command"])
        compiled = Path(entry["directory"], words[words.index("-o") + 1])
        if source not in sources or not compiled.exists():
            continue
        table = subprocess.run(["nm", "-gP", compiled], capture_output=True, text=True, check=True).stdout
        for symbol, kind, *_ in map(str.split, table.splitlines()):
            if kind == "U":
                needed.setdefault(source, set()).add(symbol)
            elif kind in "TDRB":
                defined[symbol] = source
    found = {}
    for source, symbols in needed.items():
        for symbol in symbols & defined.keys():
            found.setdefault(source, {}).setdefault(defined[symbol], set()).add(symbol)
    return found


def upward(graph):
    return sorted(f"{user} uses {used}" for user in graph for used in graph[user] if layer_of(used) < layer_of(user))


def cycle_in(graph):
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


class LayersTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.includes = includes()
        cls.calls = calls(cls.includes)

    def test_the_checks_see_the_project_and_find_a_breach(self):
        self.assertIn(PUBLIC_HEADER, self.includes["sim/base/error.h"])
        self.assertIn("pt_start_engine", self.calls["sim/run/sim.c"]["kernels/engine/engine.c"])
        self.assertEqual(upward({"sim/io/a.c": {"sim/run/b.h", "sim/base/c.h"}}), ["sim/io/a.c uses sim/run/b.h"])
        self.assertEqual(set(cycle_in({"a": {"b"}, "b": {"a", "c"}})), {"a", "b"})

    def test_includes_point_down(self):
        self.assertEqual(upward(self.includes), [])

    def test_calls_point_down(self):
        self.assertEqual(upward(self.calls), [])

    def test_no_headers_include_each_other(self):
        self.assertEqual(cycle_in(self.includes), [])

    def test_no_files_call_each_other(self):
        self.assertEqual(cycle_in(self.calls), [])

    def test_no_vector_code_fuses_products_by_itself(self):
        """GCC 12 can do so in spite of -ffp-contract=off, and the bits then depend on the processor."""
        for compiled in Path(os.environ["PARTICLES_BUILD"]).glob("kernels/**/kernels_avx*/cpu/passes.c.o"):
            code = subprocess.run(["objdump", "-d", compiled], capture_output=True, text=True, check=True).stdout
            self.assertEqual(re.findall("vfmaddsub|vfmsubadd", code), [], compiled)

    def test_the_program_includes_only_the_public_header(self):
        self.assertEqual([(user, used) for user in filter(is_client, self.includes) for used in self.includes[user]
                          if not is_client(used) and used != PUBLIC_HEADER], [])

    def test_the_program_calls_only_public_functions(self):
        public = {name for part in (ROOT / PUBLIC_PARTS).iterdir()
                  for name in re.findall(r"(pt_\w+)\(", part.read_text("utf-8"))}
        self.assertEqual([(user, symbols - public) for user in filter(is_client, self.calls)
                          for used, symbols in self.calls[user].items()
                          if not is_client(used) and symbols - public], [])


if __name__ == "__main__":
    unittest.main()
