"""A particle file past a limit is refused in little time and memory."""

import resource

from support import BAD_INPUT, SANITIZED, ProgramTest, sets

HEADER = "x,y,z,radius\n"
ROW = "0,0,0.01,0.001"
ATOM = "1 1 0.002 2500 0 0 0.01\n"
LIMIT = 2**27


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
    if not SANITIZED:  # sanitizers reserve terabytes
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))


class LimitTest(ProgramTest):
    def capped(self, content, *overrides, status=BAD_INPUT):
        self.write("start.txt", content)
        arguments = sets("particles=[{material: sand, file: start.txt}]", *overrides)
        return self.particles("info", "pile.yaml", *arguments, status=status, preexec_fn=cap,
                              env={"OMP_NUM_THREADS": "2"}).stderr

    def test_rows_past_the_particle_limit_are_not_stored(self):
        room = LIMIT // 32
        message = self.capped(HEADER + "0,0,1,1\n" * (room + 1), "domain.periodic=[x]", "replicate=[32, 1, 1]")
        self.assertIn(f"start.txt:{room + 2}: with its replicas, the scene has more than the limit of {LIMIT}", message)

    def test_a_count_in_the_header_is_not_trusted(self):
        for count, cause in ((LIMIT + 1, f":2: atoms: expected a whole number from 0 to {LIMIT}"),
                             ("1e300", ":2: atoms: expected"), (-1, ":2: atoms: expected"),
                             (LIMIT, f":4: the header promises {LIMIT} atoms, but there are 1")):
            with self.subTest(count):
                self.assertIn(cause, self.capped(f"title\n{count} atoms\nAtoms\n{ATOM}"))
        self.assertIn(":2: with its replicas", self.capped(f"title\n{LIMIT} atoms\nAtoms\n{ATOM}",
                                                           "domain.periodic=[x]", "replicate=[2, 1, 1]"))

    def test_reading_stops_at_the_promised_count(self):
        for section in "Atoms", "Velocities":
            self.assertIn(":5: the header promises 1 atoms, but there are more",
                          self.capped(f"title\n1 atoms\n{section}\n" + ATOM * 100_000 + "Atoms\n"))

    def test_gigantic_rows_and_cells(self):
        many = 20_000_000
        for content, cause in (("x" * many, f":1: this row has {many} bytes; the limit is 1048576"),
                               (HEADER + "1," * many, ":2: this row has"),
                               (HEADER + ROW + ',"' + "\n" * many + '"', ":2: this row has"),
                               (HEADER + "1" * 1_000_000 + ",0,0,1", ":2: x: expected a number"),
                               (HEADER + '"' * 999_999 + "\n" + ' "" "a' * 1_000_000, ":2: a cell starts with a quote"),
                               ("x,y,z,radius" + ",a" * 100_000, ":1: this row has 100004 cells; the limit is 16384"),
                               ("title\n1 atoms\nAtoms\n" + "1 " * many, ":4: expected 'id type"),
                               ("title\n1 atoms\nAtoms\n" + "1" * many + ATOM, ":4: id: expected")):
            with self.subTest(cause):
                message = self.capped(content)
                self.assertIn(cause, message)
                self.assertLess(len(message), 400)

    def test_the_widest_sheet_is_read(self):
        notes = 16384 - 4
        self.write("start.csv", "note," * notes + HEADER + "a," * notes + ROW)
        row, = self.exported(*sets("particles=[{material: sand, file: start.csv}]"))
        self.assert_near(row["z"], 0.01, 1e-8)
