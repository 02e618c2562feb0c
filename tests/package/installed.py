"""The copies that `run` leaves in $PARTICLES_SCRATCH. $PARTICLES is the package's program."""

import os
import subprocess
from pathlib import Path

from support import ProgramTest

SCRATCH = Path(os.environ["PARTICLES_SCRATCH"])
DEB = SCRATCH / "particles.deb"
PACKAGE = SCRATCH / "unpacked/usr"
MOVED = SCRATCH / "moved"  # from `cmake --install`, with another prefix and a DESTDIR
CLUSTER = SCRATCH / "cluster"
PREFIXES = (PACKAGE, MOVED, CLUSTER)


def library_folder(prefix):
    (library,) = prefix.rglob("libparticles.so")
    return library.parent


class InstalledTest(ProgramTest):
    def tool(self, *command, status=0, **env):
        result = subprocess.run(list(map(str, command)), cwd=self.folder, env={**os.environ, **env}, check=False,
                                capture_output=True, encoding="utf-8")
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def output_of(self, *command, **env):
        return self.tool(*command, **env).stdout

    def version(self):
        return self.particles("--version").stdout.split()[1]
