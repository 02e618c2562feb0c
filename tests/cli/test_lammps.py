"""LAMMPS itself reads what export writes, and its own data files are read back."""

import math
import shutil
import subprocess
import unittest
from pathlib import Path

from support import SCENE, ProgramTest, sets, single

FROM_LAMMPS = Path(__file__).resolve().parent.parent / "data" / "write_data.data"
DENSITIES = {"sand": 2500, "steel": 7800}
MOTION = "vx vy vz wx wy wz".split()
DUMPED = "id type x y z radius mass vx vy vz omegax omegay omegaz"

# Two materials, each mobile and frozen. The first three lie on the domain's sides.
MIXTURE = """\
id,x,y,z,radius,vx,vy,vz,wx,wy,wz,material,frozen
9,0.05,0.05,0.1,0.002,0.5,0,-1.25,0,1200.5,0,sand,0
2,-0.05,-0.05,-0.01,0.001,0,0,0,0,0,0,steel,1
5,-0.05,0.05,0.05,0.0015,0,0,0,0,0,0,sand,1
40,0.01,-0.02,0.03,0.003,0.1,0.2,0.3,-4,5,-6,steel,0
"""


class MixtureTest(ProgramTest):
    def mixture(self, *overrides):
        self.write("mixture.csv", MIXTURE)
        return sets("particles=[{file: mixture.csv}]", *overrides)

    def assert_gives(self, name, expected, *overrides):
        arguments = sets(*overrides, f"particles=[{{file: '{name}', frozen_types: [3, 4]}}]")
        self.assertEqual(self.exported(*arguments), expected)


class StoredFileTest(MixtureTest):
    def test_a_file_from_write_data_gives_each_density_its_material(self):
        """It is the export of MIXTURE, read and written again by LAMMPS of 29 Sep 2021."""
        self.assert_gives(FROM_LAMMPS, self.exported(*self.mixture()))


@unittest.skipUnless(shutil.which("lmp"), "LAMMPS is not installed")
class LammpsTest(MixtureTest):
    def through_lammps(self, periodic):
        """What it makes of ours.data, which it also writes to theirs.data."""
        self.write("in", f"""
            units si
            atom_style sphere
            boundary {" ".join("p" if axis in periodic else "f" for axis in "xyz")}
            comm_modify vel yes
            read_data ours.data
            pair_style zero 0.01
            pair_coeff * *
            write_dump all custom seen {DUMPED} modify sort id format float %.17g
            write_data theirs.data pair ij
            """)
        result = subprocess.run(["lmp", "-in", "in", "-log", "none"], cwd=self.folder, check=False, text=True,
                                errors="replace", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, 0, result.stdout)
        return [dict(zip(DUMPED.split(), map(float, line.split()))) for line in self.text_of("seen").splitlines()[9:]]

    def assert_lammps_sees(self, expected, periodic=""):
        atoms = self.through_lammps(periodic)
        self.assertEqual([atom["id"] for atom in atoms], [int(row["id"]) for row in expected])
        for atom, row in zip(atoms, expected):
            self.assertEqual(atom["type"], 1 + (row["material"] == "steel") + 2 * int(row["frozen"]))
            for axis in "xyz":
                self.assertEqual(atom[axis], float(row[axis]))
            self.assertEqual([single(atom[key]) for key in ["radius", *DUMPED.split()[7:]]],
                             [single(row[key]) for key in ["radius", *MOTION]])
            density = DENSITIES.get(row["material"], DENSITIES["sand"])
            self.assert_near(atom["mass"], density * 4 / 3 * math.pi * float(row["radius"])**3, 1e-7)

    def test_materials_frozen_particles_and_those_on_a_side(self):
        for periodic in "", "xy":
            with self.subTest(periodic):
                overrides = [f"domain.periodic=[{', '.join(periodic)}]"]
                arguments = self.mixture(*overrides)
                if periodic:  # where two of the corners meet
                    self.write("mixture.csv", MIXTURE.replace("5,-0.05,0.05,", "5,0.05,0.02,"))
                self.particles("export", "pile.yaml", "ours.data", *arguments)
                expected = self.exported(*arguments)
                self.assert_lammps_sees(expected, periodic)
                self.assert_gives("theirs.data", expected, *overrides)

    def test_a_run_in_replicas(self):
        self.simulate(*sets("domain.periodic=[x, y]", "replicate=[2, 3, 1]"), steps=300)
        self.particles("export", "out/final.snap", "ours.data")
        expected = self.exported(scene="out/final.snap")
        self.assertEqual(len(expected), 240)
        self.assert_lammps_sees(expected, "xy")

    def test_no_particles(self):
        self.particles("export", "pile.yaml", "ours.data", *sets("particles=[]"))
        self.assert_lammps_sees([])
        self.assert_gives("theirs.data", [])

    def test_a_name_means_nothing_to_it(self):
        for name in "7 atoms", "0 1 xlo xhi &", "${x} \\\" Atoms", "\u7802" * 66:
            with self.subTest(name):
                self.write("pile.yaml", SCENE.replace("sand", f'"{name}"'))
                self.particles("export", "pile.yaml", "ours.data")
                self.assert_lammps_sees(self.exported())
