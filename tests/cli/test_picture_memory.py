"""Pictures under a limit on address space."""

from support import RUN_FAILED
from test_memory import MB, MemoryTest, limits


class PictureMemoryTest(MemoryTest):
    def test_pictures_with_too_little_room_for_the_driver_are_refused(self):
        least = self.least_space()
        for spare in range(50, 550, 50):
            result = self.simulate("--force", "--format", "png", status=RUN_FAILED, env={"OMP_NUM_THREADS": "1"},
                                   preexec_fn=limits(least + spare * MB))
            self.assertRegex(result.stderr, r"out of main memory: OpenGL needs about \d+ MB")
