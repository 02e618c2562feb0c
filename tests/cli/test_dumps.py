"""Text dumps as particle files: those of LAMMPS and LIGGGHTS, and our own."""

import shutil
import subprocess
import unittest

import test_particle_files as files
from support import SCENE, ProgramTest, read_back, sand_mass, sets
from test_particle_file_limits import cap

ATOMS = [dict(id=7, type=1, x=0.015625, y=-0.03125, z=0.0625, radius=0.002, vx=0.5, vz=-1.25, omegay=1200.5),
         dict(id=3, type=2, x=-0.015625, y=0.03125, z=0.03125, radius=0.001)]
MOTION = "vx vy vz omegax omegay omegaz"
BOX = "pp pp ff\n-0.05 0.05\n-0.05 0.05\n-0.01 0.1"
# The edges are (0.1, 0, 0), (0.02, 0.1, 0) and (-0.01, -0.01, 0.11), from the same corner.
TILTED = "xy xz yz pp pp ff\n-0.06 0.07 0.02\n-0.06 0.05 -0.01\n-0.01 0.1 -0.01"
EDGES = "abc origin pp pp ff\n0.1 0 0 -0.05\n0.02 0.1 0 -0.05\n-0.01 -0.01 0.11 -0.01"


def with_other_forms(atom, box):
    xy, xz, yz = (0, 0, 0) if box == BOX else (0.02, -0.01, -0.01)
    zs = (atom["z"] + 0.01) / 0.11
    ys = (atom["y"] + 0.05 - yz * zs) / 0.1
    xs = (atom["x"] + 0.05 - xy * ys - xz * zs) / 0.1
    return dict(xs=xs, ys=ys, zs=zs, xsu=xs + 3, ysu=ys - 2, zsu=zs, xu=atom["x"] + 0.3 - 2 * xy, yu=atom["y"] - 0.2,
                zu=atom["z"], diameter=2 * atom["radius"], mass=f"{sand_mass(atom['radius']):.3g}", **atom)


def frame(columns=f"id type x y z radius {MOTION}", box=BOX, step=100, atoms=ATOMS):
    rows = (" ".join(str(with_other_forms(atom, box).get(name, 0)) for name in columns.split()) for atom in atoms)
    return f"ITEM: TIMESTEP\n{step}\nITEM: NUMBER OF ATOMS\n{len(atoms)}\nITEM: BOX BOUNDS {box}\n" \
           f"ITEM: ATOMS {columns}\n" + "".join(row + "\n" for row in rows)


def in_units(style, length, speed, spin):
    scales = dict(x=length, y=length, z=length, radius=length, vx=speed, vz=speed, omegay=spin)
    atoms = [{key: value * scales.get(key, 1) for key, value in atom.items()} for atom in ATOMS]
    return f"ITEM: UNITS\n{style}\n" + EARLIER + frame(atoms=atoms)


DUMP = frame()
EARLIER = frame(step=0, atoms=[dict(id=1, type=1, x=0, y=0, z=0.05, radius=0.003)])


class DumpTest(files.FileTest):
    name, keys = "start.dump", ", frozen_types: [2]"

    def test_the_ways_that_it_is_written(self):
        forms = "x y z", "xs ys zs", "xu yu zu", "xsu ysu zsu"
        self.assert_all_read({
            **{(form, box): frame(f"id type {form} radius {MOTION}", box)
               for form in forms for box in (BOX, TILTED, EDGES)},
            "mixed forms": frame(f"id type xu ys z radius {MOTION}"),
            "any order": frame("omegay c_ke[1] diameter z vz y x v_x type vx mass id"),
            "liggghts": frame(f"id type type x y z ix iy iz {MOTION} fx fy fz radius").replace("\n", " \n"),
            "the last frame": EARLIER * 3 + DUMP,
            "added to one that was cut off": EARLIER[:-9] + DUMP,
            "times": "ITEM: UNITS\nsi\nITEM: TIME\n0\n" + EARLIER + "ITEM: TIME\n0.1\n" + DUMP,
            "cgs": in_units("cgs", 100, 100, 1),
            "micro": in_units("micro", 1e6, 1, 1e-6),
            "windows": "\ufeff" + (EARLIER + DUMP).replace("\n", "\r\n"),
            "tabs and empty lines": DUMP.replace(" ", "\t").replace("\n", "\n\n"),
            "a title": "Trial 4\n" + DUMP + "# the end\n",
            "no last line end": EARLIER + DUMP.rstrip(),
            "only the atoms": DUMP[DUMP.index("ITEM: ATOMS"):],
        })

    def test_a_pipe_will_do(self):
        self.particles("export", "pile.yaml", "a.csv", *sets("particles=[{material: sand, file: /dev/stdin}]"),
                       input=EARLIER + DUMP)
        self.assertEqual([row["id"] for row in self.rows_of("a.csv")], ["3", "7"])

    def test_a_frame_that_is_cut_off_gives_way_to_the_one_before(self):
        for size in range(1, len(EARLIER) - 2, 5):
            content = DUMP + EARLIER[:size]
            self.assert_all_read({size: content})
            if size >= len("ITEM: TIMESTEP"):
                warning, = self.info(*self.given(content))["warnings"]
                self.assertIn("its last frame is cut off, so the one before is read, of step 100", warning)

    def test_what_disagrees_with_the_scene_is_warned_of(self):
        periodic = sets("domain.periodic=[x, y]")
        content = frame("id type x y z fx c_ke mass radius")
        self.assertEqual(self.info(*self.given(content), *periodic)["warnings"], [])
        content = content.replace("-0.05 0.05", "-0.05 0.15", 1).replace("8.38e-05", "1.6755e-4").rstrip()
        box, column, density, end = self.info(*self.given(content.replace("fx", "angmomx")), *periodic)["warnings"]
        self.assertIn("the column 'angmomx' is not used", column)
        self.assertIn("its box is 0.2 long in x, but the domain's period is 0.1", box)
        self.assertIn("line 10 has density 4999.95, but that of sand, 2500, is used", density)
        self.assertIn("the last number may be cut short", end)

    def test_each_type_finds_its_material(self):
        def atoms(key, *values):
            return [{**atom, key: value} for atom, value in zip(ATOMS, values)]

        for content in (frame("id type x y z radius density", atoms=atoms("density", 7800, 2500)),
                        frame("id type element x y z radius mass").replace("8.38e-05", "0.000261"),
                        frame("id type element x y z radius", atoms=atoms("element", "steel", "sand")),
                        '# type 1 is "steel"\n# type 2 is "sand"\n' + EARLIER + DUMP):
            with self.subTest(content):
                self.write(self.name, content)
                rows = self.exported(*sets("particles=[{file: start.dump}]"))
                self.assertEqual([row["material"] for row in rows], ["sand", "steel"])
        self.write(self.name, DUMP)
        self.assert_refused(["info", "pile.yaml", *sets("particles=[{file: start.dump}]")],
                            "start.dump:10: the group's 'material' is missing")

    def test_what_could_be_misread_is_refused(self):
        self.assert_all_refused([
            (DUMP[:DUMP.index("3 2 ")], 10, "promises 2 atoms, but there are 1"),
            (DUMP[:-4], 11, "this row has 10 values, but ITEM: ATOMS names 12"),
            (DUMP.replace("ATOMS\n2", "ATOMS\n1"), 11, "promises 1 atoms, but there are more"),
            (EARLIER + DUMP.replace("0.0625", "nan"), 20, "position: expected a number"),
            (EARLIER + DUMP.replace("0.0625", "6.25"), 20, "outside the domain"),
            (DUMP.replace("3 2 ", "7 2 "), 11, "id 7 is already used at start.dump:10"),
            (frame("id type xs ys zs"), 9, "no column called radius or diameter"),
            (frame("id type x y radius"), 9, "no column called z"),
            (frame("id type x y z radius shapex"), 9, "not spheres"),
            (frame("xs y z radius", TILTED), 9, "xs and y cannot be combined"),
            ("ITEM: ATOMS xs ys zs radius\n0.5 0.5 0.5 0.001\n", 1, "xs needs BOX BOUNDS"),
            ("ITEM: ATOMS x y z radius\n0 0 0.01 0.001\n" * 2, 4, "need an ITEM: TIMESTEP"),
            (DUMP.replace("OF ATOMS", "OF ENTRIES").replace(": ATOMS", ": ENTRIES"), 11, "no ITEM: ATOMS"),
            (EARLIER + DUMP.replace(": ATOMS", ":\xa0ATOMS"), 21, "no ITEM: ATOMS"),
            (EARLIER + DUMP.replace("TIMESTEP", "STEP"), 20, "need an ITEM: TIMESTEP"),
            ("ITEM: UNITS\nreal\n" + DUMP, 2, "units: expected si, cgs, micro, nano or lj, but found 'real'"),
            (DUMP + "\0\0", None, "has a NUL byte"),
            (b"\x1f\x8b\x08\0", None, "is compressed"),
        ])
        self.assert_refused(["info", "pile.yaml", *self.given(frame(box=TILTED)), *sets("domain.periodic=[y]")],
                            "start.dump:5: a tilted box cannot be used where y is periodic")

    def test_earlier_frames_cost_nothing(self):
        """A hole of 64 GiB stands for them."""
        def after_a_hole(content):
            arguments = self.given(EARLIER * 100)
            with open(self.folder / self.name, "r+b") as file:
                file.seek(64 << 30)
                file.write(content.encode())
            return arguments

        self.particles("export", "pile.yaml", "a.csv", *after_a_hole(DUMP), preexec_fn=cap,
                       env={"OMP_NUM_THREADS": "2"})
        self.assertEqual([row["id"] for row in self.rows_of("a.csv")], ["3", "7"])
        self.assert_refused(["info", "pile.yaml", *after_a_hole(DUMP.replace("0.0625", "6.25"))],
                            "start.dump (the frame of step 100):10: z = 6.25 is outside the domain")

    def test_a_frame_is_found_across_the_blocks_that_are_searched(self):
        self.assert_all_read({size: EARLIER + DUMP + "#" * (size - len(DUMP))
                              for size in range(65534, 65536 + 16, 3)})


class OwnDumpTest(ProgramTest):
    PEG = "particles.peg={material: steel, radius: 0.002, positions: [[0.03, 0, 0.01]], frozen: true}"
    BALL = "particles.ball={material: steel, radius: 0.002, positions: [[0.03, 0, 0.02]]}"

    def test_a_frame_loses_nothing(self):
        self.simulate(*sets(self.PEG, self.BALL), "--format", "csv,dump", "--frame-every", 300, steps=300)
        back = sets("particles=[{file: out/frames/step_0000000300.dump}]")
        self.assertEqual(self.exported(*back), read_back(self.rows_of("out/frames/step_0000000300.csv")))
        self.assertEqual(self.info(*back)["warnings"], [])

    def test_a_scene_with_other_materials_gets_the_same_particles(self):
        def kinds(scene, *arguments):
            return [(row["material"], row["frozen"]) for row in self.exported(*arguments, scene=scene)]

        self.particles("export", "pile.yaml", "a.dump", *sets("particles=[]", self.PEG, self.BALL))
        start, steel = SCENE[:SCENE.index("  sand")], SCENE[SCENE.index("  steel"):SCENE.index("walls")]
        others = [f"  m{k}: {{density: {k}000, young: 1e7, poisson: 0.3, restitution: 0.5, friction: 0.5}}\n"
                  for k in range(1, 4)]
        for count in range(4):
            self.write("other.yaml", start + steel + "".join(others[:count]) + "particles: [{name: bed, file: a.dump}]")
            self.assertEqual(kinds("other.yaml"), [("steel", "1"), ("steel", "0")])
        self.assertEqual(kinds("other.yaml", *sets("particles.bed.material=m1")), [("m1", "1"), ("m1", "0")])
        self.assertEqual(kinds("other.yaml", *sets("particles.bed.frozen_types=[]")), [("steel", "0")] * 2)

    def test_materials_of_one_density_are_told_apart_by_their_order(self):
        same = sets("materials.steel.density=2500")
        self.particles("export", "pile.yaml", "a.dump", *same, *sets(self.PEG, self.BALL))
        back = same + sets("particles=[{file: a.dump}]")
        self.assertEqual([row["material"] for row in self.exported(*back)], ["sand"] * 40 + ["steel"] * 2)
        warning, = self.info(*back)["warnings"]
        self.assertIn("several materials have the density 2500, so its types count this scene's", warning)


@unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
class FromLammpsTest(ProgramTest):
    FORMS = "x y z", "xs ys zs", "xu yu zu", "xsu ysu zsu"

    def test_every_form_gives_the_particles_of_its_data_file(self):
        """In cgs units and a tilted box, after the grains have crossed its sides."""
        dumps = "".join(f"""
            dump {k} all custom 50 {k}.dump id type {form} diameter mass {MOTION}
            dump_modify {k} units yes time yes format float %.17g""" for k, form in enumerate(self.FORMS))
        self.write("in", f"""
            units cgs
            atom_style sphere
            atom_modify map array
            comm_modify vel yes
            region box prism -2 2 -2 2 1 5 0.5 -0.25 0.75
            create_box 2 box
            create_atoms 1 single 0 0 2
            create_atoms 2 single 1 1 4
            set type 1 diameter 0.2 density 2.5 omega 1 2 3
            set type 2 diameter 0.4 density 7.8
            velocity all set 131 -73 94
            pair_style zero 0.5
            pair_coeff * *
            fix move all nve/sphere
            timestep 1e-3 {dumps}
            run 100
            write_data end.data
            """)
        subprocess.run(["lmp", "-in", "in", "-log", "none", "-screen", "none"], cwd=self.folder, check=True)
        atoms, velocities = (sorted([float(word) for word in line.split()] for line in part.splitlines()[2:4])
                             for part in self.text_of("end.data").split("Atoms")[1].split("Velocities"))
        for k, form in enumerate(self.FORMS):
            with self.subTest(form):
                rows = self.exported(*sets(f"particles=[{{file: {k}.dump}}]"))
                self.assertEqual([row["material"] for row in rows], ["sand", "steel"])
                for row, atom, velocity in zip(rows, atoms, velocities):
                    expected = [value / 100 for value in (atom[2] / 2, *atom[4:7], *velocity[1:4])] + velocity[4:]
                    for key, value in zip("radius x y z vx vy vz wx wy wz".split(), expected):
                        self.assert_near(row[key], value, 1e-6)
