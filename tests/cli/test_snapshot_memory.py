"""What a run will need is told even of a snapshot that is too large to read."""

import os
import re

import test_limits
from support import RUN_FAILED

MB = 10**6


class UnreadSnapshotTest(test_limits.CappedTest):
    def test_it_may_hold_a_particle_in_every_32_bytes(self):
        """As it does if they are at rest. The CPU takes over 250 bytes for each, and 2.5 times that with output."""
        self.write("big.snap", b"PTSNAP\r\n")
        os.truncate(self.folder / "big.snap", 3200 * MB)
        result = self.capped("big.snap")
        self.assertEqual(result.returncode, RUN_FAILED, result.stderr)
        gigabytes = int(re.search(r"a run on the CPU about (\d+) GB", result.stderr)[1])
        self.assertGreater(gigabytes, 100e6 * (64 + 2.5 * 250) / 1e9)
        self.assertLess(gigabytes, 120)
