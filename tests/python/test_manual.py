"""The code of docs/python.md runs, in order, as in a notebook."""

import re
from pathlib import Path

from base import PackageTest

PAGE = Path(__file__).resolve().parents[2] / "docs/python.md"


class ManualTest(PackageTest):
    def test_the_code_runs_and_does_what_the_page_says(self):
        names = {}
        for block in re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL):
            exec(compile(block, str(PAGE), "exec"), names)
        self.assertGreater(names["drained"], 0)
        self.assertEqual(len(names["output"].frames), 6)
        self.assertEqual(list(names["table"]["status"]), ["ok"] * 4)
        self.assertIn("hopper.png", self.names_in("."))
