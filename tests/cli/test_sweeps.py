"""particles sweep: its cases, its table and its folder. Sweeps take a GPU if there is one, and runs alone the CPU."""

import csv
import os
import re
import resource
import signal
import time

from long_run import LongRunTest
from support import BAD_INPUT, PROGRAM, RUN_FAILED, SCENE, caps_address_space, placed, sets

FRICTION = "materials.sand.friction"
TWO = ["--vary", f"{FRICTION}=[0.2, 0.6]"]
SPEED = "particles.grains.velocity"


class SweepTest(LongRunTest):
    def sweep(self, *arguments, scene="pile.yaml", steps=60, out="out", **options):
        length = [] if steps is None else ["--steps", steps]
        return self.particles("sweep", scene, *length, "--out", out, "--threads", 2, *arguments, **options)

    def column(self, name, out="out"):
        return [row[name] for row in self.rows_of(f"{out}/sweep.csv")]

    def assert_as_alone(self, case, *arguments, formats="none", **options):
        """Its folder is that of the run, and its row ends with the last one there."""
        self.simulate(*arguments, "--format", formats, out=f"alone{case}", **options)
        self.assert_same_folders(f"out/case_{case:04}", f"alone{case}")
        row, last = self.rows_of("out/sweep.csv")[case - 1], self.rows_of(f"alone{case}/stats.csv")[-1]
        self.assertEqual({name: row[name] for name in last}, last)

    def assert_sweep_refused(self, arguments, *parts, **options):
        """And nothing has changed."""
        before = self.contents_of("."), self.names_in(".")
        result = self.sweep(*arguments, status=BAD_INPUT, **options)
        self.assert_mentions(result.stderr, *parts)
        self.assertEqual((self.contents_of("."), self.names_in(".")), before)


class Cases(SweepTest):
    def test_every_combination_gives_the_bytes_of_its_own_run(self):
        result = self.sweep(*TWO, "--vary", "dt=[5e-6, 3e-6]", "--seeds", 2, "--time", 0.001, steps=None)
        self.assertRegex(result.stdout, r"Ran 8 cases in \S+ s, at \S+ particle-steps/s")
        self.assertEqual(self.names_in("out"), [f"case_000{k}" for k in range(1, 9)] + ["sweep.csv", "sweep.plan"])
        rows = self.rows_of("out/sweep.csv")
        self.assertEqual(list(rows[0]), ["case", FRICTION, "dt", "seed", "status",
                                         *self.rows_of("out/case_0001/stats.csv")[0]])
        cases = [(friction, dt, seed) for friction in ("0.2", "0.6") for dt in ("5e-6", "3e-6") for seed in "12"]
        self.assertEqual([tuple(row.values())[:5] for row in rows],
                         [(str(k + 1), *case, "ok") for k, case in enumerate(cases)])
        for k, (friction, dt, seed) in enumerate(cases):
            self.assert_as_alone(k + 1, *sets(f"{FRICTION}={friction}", f"dt={dt}"), "--seed", seed, "--time", 0.001,
                                 steps=None)

    def test_cases_may_differ_in_their_walls_and_counts_and_so_in_their_columns(self):
        lid = "{material: steel, plane: {point: [0, 0, 0.009], normal: [0, 0, -1]}}"
        self.write("cases.csv", f'walls.lid,particles.grains.count,walls.floor\n,20,\n"{lid}",,\n"{lid}",30,null\n')
        self.sweep("--cases", "cases.csv")
        self.assert_as_alone(1, *sets("particles.grains.count=20"), steps=60)
        self.assert_as_alone(2, *sets(f"walls.lid={lid}"), steps=60)
        self.assert_as_alone(3, *sets(f"walls.lid={lid}", "particles.grains.count=30", "walls.floor=null"), steps=60)
        self.assertEqual(self.column("walls.lid"), ["", lid, lid])
        self.assertRegex(self.text_of("out/sweep.csv"), "^case,walls.lid,particles.grains.count,walls.floor,seed,")
        self.assertEqual([cell != "" for cell in self.column("lid_fz")], [False, True, True])
        self.assertEqual([cell != "" for cell in self.column("floor_fz")], [True, True, False])

    def test_a_scene_with_every_kind_of_output_and_its_frames(self):
        output = ["--frame-every", 100, "--stats-every", 50]
        self.sweep("--vary", "emitters.feed.count_rate=[3000, 6000]", *output, "--format", "vtp,csv",
                   scene="mill.yaml", steps=200)
        for case, rate in (1, 3000), (2, 6000):
            self.assert_as_alone(case, *sets(f"emitters.feed.count_rate={rate}"), *output, formats="vtp,csv",
                                 scene="mill.yaml", steps=200)

    def test_an_interval_of_frames_asks_for_them(self):
        self.sweep("--seeds", 2, "--frame-every", 30)
        self.assert_as_alone(2, "--seed", 2, "--frame-every", 30, formats="vtp", steps=60)

    def test_values_may_be_lists_and_maps(self):
        self.sweep("--vary", "gravity=[[0, 0, -1], [1,0,0]]", "--vary",
                   "particles.grains.radius=[0.001, {uniform: [0.0009, 0.001]}]", "--count", 25)
        self.assertEqual(self.column("gravity"), ["[0, 0, -1]"] * 2 + ["[1,0,0]"] * 2)
        self.assert_as_alone(4, *sets("gravity=[1, 0, 0]", "particles.grains.radius={uniform: [0.0009, 0.001]}"),
                             "--count", 25, steps=60)

    def test_more_cases_than_are_kept_loaded_with_few_files_open(self):
        command = ["sh", "-c", 'ulimit -n 1024; exec "$@"', "-", PROGRAM, "sweep", "pile.yaml", "--seeds", 260,
                   "--steps", 2, "--out", "out", "--threads", 2]
        self.assertEqual(self.launch(command).wait(), 0)
        self.assertEqual(self.column("seed"), [str(k + 1) for k in range(260)])
        self.assert_as_alone(260, "--seed", 260, steps=2)

    def test_seeds(self):
        self.write("own.yaml", SCENE + "seed: 7\n")
        for out, arguments, seeds in [("own", TWO, "77"), ("counted", ["--seeds", 2], "12"),
                                      ("from", ["--seeds", 2, "--seed", 5], "56"),
                                      ("listed", ["--vary", "seed=[9, 4]"], "94")]:
            with self.subTest(out):
                self.assertNotIn("warning", self.sweep(*arguments, scene="own.yaml", out=out, steps=1).stderr)
                self.assertEqual(self.column("seed", out), list(seeds))
                self.assertEqual(self.text_of(f"{out}/sweep.csv").count("seed"), 1)

    def test_seeds_that_change_nothing_are_warned_of(self):
        self.simulate(steps=20, out="first")
        result = self.sweep(*TWO, "--seeds", 2, scene="first/final.snap")
        self.assertEqual(result.stderr.count("every seed gives the same run"), 1)
        self.assert_as_alone(4, *sets(f"{FRICTION}=0.6"), "--seed", 2, scene="first/final.snap", steps=60)

    def test_each_case_ends_on_its_own_condition(self):
        until = ["--until", "floor_fz<0", "--stats-every", 20, *sets(placed([[0, 0, 0.0015]]))]
        arguments = ["--vary", f"{SPEED}=[[0, 0, -1], [0, 0, -0.4], [0, 0, 0.1]]", *until]
        result = self.sweep(*arguments, steps=400)
        self.assertIn("warning: case 3: the run reached its cap", result.stderr)
        steps = list(map(int, self.column("step")))
        self.assertTrue(steps[0] < steps[1] < steps[2] == 400, steps)
        self.assert_as_alone(2, *until, *sets(f"{SPEED}=[0, 0, -0.4]"), steps=400)
        self.assertIn("Ran 0 cases", self.sweep(*arguments, "--resume", steps=400).stdout)

    def test_a_failing_case_is_reported_and_the_rest_go_on(self):
        fast = f"{SPEED}=[0, 0, -150]"
        result = self.sweep("--vary", f"{SPEED}=[[0, 0, -1], [0, 0, -150], [0, 0, -2]]", status=RUN_FAILED)
        self.assert_mentions(result.stderr, f"case 2 ({fast}): unstable at step", "1 of 3 cases failed")
        self.assertEqual(self.column("status"), ["ok", "failed", "ok"])
        messages = self.column("message")
        self.assertEqual(messages[0::2], ["", ""])
        self.assert_mentions(messages[1], "unstable at step", ". case_0002/failed.snap holds")
        self.assert_as_alone(2, *sets(fast), steps=60, status=RUN_FAILED)
        self.assert_as_alone(3, *sets(f"{SPEED}=[0, 0, -2]"), steps=60)

    def test_results_have_columns(self):
        self.write("pile.yaml", SCENE + "results:\n  - {name: twice, last: count, factor: 2}\n"
                   "  - {name: mass, last: count}\n  - {name: late, last: count, from: 1}\n")
        result = self.sweep("--vary", "particles.grains.count=[10, 30]")
        self.assertEqual([self.column(name) for name in ("twice", "mass (result)", "late")],
                         [["20", "60"], ["10", "30"], ["nan", "nan"]])
        self.assertEqual(result.stderr.count("there is no 'late', as the run ended too soon"), 1)

    def test_a_warning_is_said_once(self):
        result = self.sweep("--vary", f"{SPEED}=[[0, 0, 0], [5, 0, 0], [6, 0, 0]]", "--quiet",
                            *sets(placed([[0.0485, 0, 0.05]]), "view.target=[0,05,1]"), steps=200)
        self.assertEqual(result.stdout, "")
        self.assertEqual(result.stderr.count("is read as two numbers"), 1)
        self.assertEqual(len(re.findall(r"case 2: particle \d+ left the domain.*Likewise in case 3", result.stderr)), 1)

    def test_names_and_values_stay_text(self):
        names = ["=1+1", "@SUM(A1)", 'a,"b";c', "it's", "-x", "null", "é #1"]
        listed = ", ".join("'" + name.replace("'", "''") + "'" for name in names)
        self.write("pile.yaml", SCENE + "probes:\n  - {name: p}\n  - {name: '=q'}\n")
        self.sweep("--vary", f"probes.p.name=[{listed}]", "--vary", "view.azimuth=[-30]", steps=1)
        safe = [("'" if name[0] in "=@-" else "") + name for name in names]
        self.assertEqual(self.column("probes.p.name"), safe)
        self.assertEqual(self.column("view.azimuth"), ["-30"] * len(names))
        self.assertEqual(self.column("'=q_count"), ["40"] * len(names))
        self.assertEqual([row[f"{name}_count"] for name, row in zip(safe, self.rows_of("out/sweep.csv"))],
                         ["40"] * len(names))


class Limits(SweepTest):
    def assert_as_without(self, kind, limit, *arguments, **options):
        arguments = [*arguments, "--backend", "cpu"]
        self.sweep(*arguments, out="free", **options)
        self.sweep(*arguments, "--threads", 32, preexec_fn=lambda: resource.setrlimit(kind, (limit, limit)), **options)
        self.assert_same_folders("out", "free")

    def test_cases_wait_for_files(self):
        self.assert_as_without(resource.RLIMIT_NOFILE, 16, "--seeds", 32, steps=300)

    @caps_address_space
    def test_cases_wait_for_address_space(self):
        self.assert_as_without(resource.RLIMIT_AS, 250 << 20, "--seeds", 12, "--count", 20000, scene="gas", steps=1)


class CaseFiles(SweepTest):
    ROWS = [[FRICTION, "materials.sand.density", "gravity"], ["0.25", "2500", "[0, 0, -5]"], ["0.5", "1800", ""]]

    def joined(self, separator, end="\n", decimal="."):
        return "".join(separator.join(cell if cell[:2] != "0." else cell.replace(".", decimal) for cell in row) + end
                       for row in self.ROWS)

    def test_files_as_people_save_them_give_the_same_sweep(self):
        with open(self.folder / "clean.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file, lineterminator="\n").writerows(self.ROWS)
        clean = self.text_of("clean.csv")
        self.sweep("--cases", "clean.csv", steps=5, out="clean")
        self.assertEqual(self.column("gravity", "clean"), ["[0, 0, -5]", ""])
        lines = clean.splitlines(keepends=True)
        variants = {
            "excel": "\ufeff" + self.joined(";", "\r\n", ","),
            "unicode": self.joined("\t", "\r\n").encode("utf-16"),
            "mac": clean.replace("\n", "\r"),
            "titled": 'Materials study, 2" pipe\nSeed\n,,\n\n' + "\n,,\n".join(lines) + "# the end",
            "padded": self.joined(" ; ").replace("\n", ";;\n"),
            "numpy": "# " + clean,
            "pandas": "".join(f"{label},{line}" for label, line in zip(["", 0, 1], lines)),
            "noted": "".join(f"{label},{line}" for label, line in zip(["Case", "wet", "dry"], lines)),
        }
        for name, text in variants.items():
            with self.subTest(name):
                self.write("cases.csv", text)
                self.sweep("--cases", "cases.csv", steps=5, out=name)
                self.assert_same_folders(name, "clean")

    def test_one_column_may_have_decimal_commas_and_combines_with_the_rest(self):
        self.write("cases.csv", f"{FRICTION}\n0,25\n0,5\n")
        self.sweep("--cases", "cases.csv", "--vary", "dt=[1e-6, 2e-6]", steps=1)
        self.assertEqual(self.column(FRICTION), ["0.25", "0.25", "0.5", "0.5"])

    def test_faults_are_named_with_their_line(self):
        for text, *parts in [
            ("", "cases.csv:1", "expected a header of paths"),
            (f"{FRICTION}\n", "cases.csv:1", "no case below"),
            (f"{FRICTION}\n0.3\n\n-1\n", f"cases.csv:4: case 2 ({FRICTION}=-1)", "expected a number"),
            ("dt,friction\n1e-6,0.3\n", "cases.csv:1", "'friction' is no path"),
            ("dt,seed\n1e-6,#N/A\n", "cases.csv:2", "seed: expected a value, but found '#N/A'"),
            ("dt,DT\n1e-6,2e-6\n", "cases.csv:1", "two columns"),
            (f"dt,{FRICTION}\n1e-6,0,3\n", "cases.csv:2", "3 cells", "decimal points"),
            (f"dt,{FRICTION}\n1e-6,0.3\n2e-6\n", "cases.csv:3", "1 of the 2 cells"),
            (f"dt,,{FRICTION}\n1e-6,4,0.3\n", "cases.csv:2", "column 2"),
            (f'dt,{FRICTION}\n1e-6,"0.3\n2e-6,0.4\n', "cases.csv:2", "quote"),
            (f"1e-6,0.2\ndt,{FRICTION}\n1e-6,0.3\n", "cases.csv:1", "above the header"),
            ("dt;materials.sand.density\n1e-6;2.500\n", "cases.csv:2", "thousands"),
            ("dt\n" + "1e-6\n" * 100001, "cases.csv:100002", "more than 100000 cases"),
        ]:
            with self.subTest(text[:60]):
                self.write("cases.csv", text)
                self.assert_sweep_refused(["--cases", "cases.csv"], *parts)


class BadInput(SweepTest):
    def test_nothing_starts_unless_every_case_is_sound(self):
        hundred = list(range(100))
        for arguments, *parts in [
            (["--vary", f"{FRICTION}=[0.1, 0.2, 0.3, -1, -2]"], f"case 4 ({FRICTION}=-1)"),
            (["--vary", "materials.sand.fiction=[0.1]"], "case 1", "friction"),
            (["--vary", f"{FRICTION}=0.1,0.2"], "a list of its values"),
            (["--vary", f"{FRICTION}=[]"], "a list of its values"),
            (["--vary", FRICTION], "a list of its values"),
            (["--vary", f"{FRICTION}=[0.1"], "--vary", "not valid YAML"),
            (["--vary", f"{FRICTION}=[0,3, 0,5]"], "'0,3'", "decimal point"),
            (["--vary", 'walls.floor.name=["a\\nb"]'], "control character"),
            ([*TWO, "--vary", "materials.sand.Friction=[1]"], "varied twice"),
            ([*TWO, "--vary", "materials.sand=[{}]"], "would undo"),
            (["--vary", "seed=[1, 2]", "--seeds", 2], "'seed' is varied twice"),
            (["--vary", "walls.floor.name=[floor, base]", "--until", "floor_fz<0"], "case 2", "no column 'floor_fz'"),
            ([*(f"--vary=k{k}={hundred}" for k in range(12))], "the limit is 100000"),
            (["--seeds", 0], "--seeds"),
            (["--cases", "none.csv"], "none.csv", "cannot be read"),
            ([*TWO, "--format", "png"], "png"),
            ([*TWO, "--block-size", 33], "block size"),
            ([], "--vary, --cases or --seeds"),
        ]:
            with self.subTest(str(arguments)[:80]):
                self.assert_sweep_refused(arguments, *parts)

    def test_a_pair_is_the_same_in_either_order(self):
        for a, b in ("sand", "glass"), ("sand_0.5mm", "glass_1.5mm"):
            one, other = f"pairs.{a}.{b}", f"Pairs.{b}.{a}"
            first = ["--vary", f"{one}.friction=[0.1, 0.2]"]
            self.write("cases.csv", f"{one}.friction,{other}.friction\n0.1,0.2\n")
            for arguments in [*first, "--vary", f"{other}.friction=[0.3]"], ["--cases", "cases.csv"]:
                self.assert_sweep_refused(arguments, f"'{one}.friction' is varied twice")
        self.assert_sweep_refused(["--vary", "pairs.sand.glass.friction=[0.1]", "--vary", "pairs.glass.sand=[{}]"],
                                  "would undo")

    def test_other_pairs_and_other_keys_of_a_pair_may_be_varied_together(self):
        glass = "materials.glass={density: 2500, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}"
        paths = ["pairs.sand.glass.friction", "pairs.glass.sand.restitution", "pairs.sand.sand.friction"]
        given = sets(glass, "walls.floor.material=glass", "particles.grains.material=sand")
        self.sweep(*given, *(f"--vary={path}=[0.25]" for path in paths), steps=1)
        self.assertEqual([self.column(path) for path in paths], [["0.25"]] * 3)

    def test_a_run_takes_no_options_of_a_sweep(self):
        self.assert_refused(["pile.yaml", *TWO, "--steps", 1, "--out", "out"], "--vary does not apply to a run")


class Folders(SweepTest):
    def test_an_earlier_sweep_is_replaced_only_by_force_and_then_wholly(self):
        self.sweep("--seeds", 4, "--format", "vtp", scene="mill.yaml", steps=2)
        self.write("out/case_0004/notes.txt", "mine")
        self.assert_sweep_refused(TWO, "earlier sweep", "--resume", "--force")
        self.assert_sweep_refused(["--vary", "dt=[1e-6, -1]", "--force"], "case 2")
        self.assert_sweep_refused([*TWO, "--force"], "input", scene="out/case_0003/final.snap")
        self.assert_sweep_refused([*TWO, "--force", "--backend", "cuda", "--device", 1000], "needs a GPU")
        self.sweep(*TWO, "--force")
        self.assertEqual(self.names_in("out"), ["case_0001", "case_0002", "case_0004", "sweep.csv", "sweep.plan"])
        self.assertEqual(self.names_in("out/case_0004"), ["notes.txt"])
        self.assert_as_alone(2, *sets(f"{FRICTION}=0.6"), steps=60)

    def test_the_users_files_are_never_replaced(self):
        for k, name in enumerate(["sweep.csv", "sweep.plan", "case_0002/scene.yaml", "case_0002"]):
            with self.subTest(name):
                self.write(f"out{k}/{name}", "dt\n1e-6\n")
                self.assert_sweep_refused([*TWO, "--force"], f"out{k}/{name}", out=f"out{k}")

    def test_an_input_in_the_folder_of_a_case_is_not_removed(self):
        self.sweep("--seeds", 1, scene="mill.yaml", steps=1)
        mesh = next(name for name in self.names_in("out/case_0001") if name.endswith(".stl"))
        wall = sets(f"walls.copy={{material: steel, mesh: {{file: out/case_0001/{mesh}}}}}")
        self.assert_sweep_refused([*TWO, *wall, "--force"], mesh, "lies in the folder of a case")
        self.assert_sweep_refused([*TWO, "--force"], "lies in the folder of a case", scene="out/case_0001/final.snap")

    def test_another_sweep_is_not_resumed(self):
        self.sweep(*TWO, "--stats-every", 20)
        resume = ["--stats-every", 20, "--resume", "--force"]
        self.assert_sweep_refused(["--vary", f"{FRICTION}=[0.2, 0.7]", *resume], "case 2", "other values")
        self.assert_sweep_refused([*TWO, "--seeds", 2, *resume], "has 2 cases, and this one 4")
        self.assert_sweep_refused([*TWO, "--resume"], "--stats-every 20")
        self.assert_sweep_refused([*TWO, *resume, "--until", "count<1"], "--until")
        self.assert_sweep_refused([*TWO, *resume, "--format", "csv"], "--format")
        self.assert_sweep_refused([*TWO, *resume], "shorter", steps=40)
        os.remove(self.folder / "out/sweep.plan")
        os.remove(self.folder / "out/sweep.csv")
        self.assert_sweep_refused([*TWO, *resume], "sweep.plan")

    def test_a_sweep_can_be_made_longer(self):
        self.sweep(*TWO, "--stats-every", 20, steps=50)
        self.sweep(*TWO, "--stats-every", 20, "--resume", steps=90)
        self.sweep(*TWO, "--stats-every", 20, steps=90, out="whole")
        self.assert_same_folders("out", "whole")

    def test_resuming_runs_only_what_is_missing(self):
        self.sweep("--seeds", 3)
        whole = self.contents_of("out")
        os.remove(self.folder / "out/case_0002/final.snap")
        os.remove(self.folder / "out/sweep.csv")
        written = (self.folder / "out/case_0003/final.snap").stat().st_ino
        self.assertIn("Ran 1 case in", self.sweep("--seeds", 3, "--resume").stdout)
        self.assertEqual(self.contents_of("out"), whole)
        self.assertEqual((self.folder / "out/case_0003/final.snap").stat().st_ino, written)


class Stops(SweepTest):
    def start_sweep(self, *arguments):
        return self.launch([PROGRAM, "sweep", "mill.yaml", "--out", "out", "--threads", 2, *arguments])

    def test_a_signal_leaves_checkpoints_and_the_folder_is_guarded_meanwhile(self):
        endless = ["--seeds", 3, "--steps", 10**9, "--stats-every", 100]
        run = self.start_sweep(*endless)
        self.wait_for("out/case_0001/stats.csv", run)
        result = self.sweep(*endless, "--force", scene="mill.yaml", steps=None, status=BAD_INPUT)
        self.assertIn("in use by another run", result.stderr)
        run.send_signal(signal.SIGTERM)
        self.assertIn("stopped with 0 of 3 cases done", run.communicate()[1])
        self.assertEqual(run.returncode, 128 + signal.SIGTERM)
        self.assertEqual(self.column("status"), ["unfinished"] * 3)
        self.assertIn("checkpoint.snap", self.names_in("out/case_0001"))

    def test_kills_and_signals_at_any_moment_change_no_byte(self):
        arguments = ["--seeds", 2, *TWO, "--steps", 1200, "--checkpoint-every", 200, "--resume"]
        self.sweep(*arguments, scene="mill.yaml", steps=None, out="whole")
        for sign, number in [("sweep.plan", signal.SIGKILL), ("case_0001/checkpoint.snap", signal.SIGKILL),
                             ("case_0002/checkpoint.snap", signal.SIGINT), ("case_0001/final.snap", signal.SIGKILL),
                             ("case_0004/stats.csv", signal.SIGKILL)]:
            run = self.start_sweep(*arguments)
            while run.poll() is None and not (self.folder / "out" / sign).exists():
                time.sleep(0.001)
            run.send_signal(number)
            self.assertIn(run.wait(), [0, -number, 128 + number])
        self.sweep(*arguments, scene="mill.yaml", steps=None)
        self.assert_same_folders("out", "whole")
