"""A scene with something to warn of on every line loads as quickly as a clean one."""

import os

from support import ProgramTest

HEAD = """domain: {min: [0, 0, 0], max: [400, 400, 400]}
materials: {sand: {density: 2500, young: 1e6, poisson: 0.3, friction: 0.5, restitution: 0.5}}
particles:
- radius: 0.1
  positions:
"""


class ManyWarningsTest(ProgramTest):
    def load(self, comma):
        self.write("grid.yaml", HEAD + "".join(f"  - [{k // 300 + 2}{comma}{k % 300 + 2}, 2]\n" for k in range(60000)))
        before = os.times().children_user
        result = self.particles("info", "grid.yaml", "--threads", 1)
        return os.times().children_user - before, (result.stdout + result.stderr).count("is read as two numbers")

    def test_warnings_past_the_limit_take_no_time(self):
        clean_seconds, clean_warnings = self.load(", ")
        seconds, warnings = self.load(",")
        self.assertEqual((clean_warnings, warnings), (0, 32))
        self.assertLess(seconds, 3 * clean_seconds + 0.5)
