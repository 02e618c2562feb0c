"""The installed library, as a user's program finds it."""

import re
import shlex

from installed import CLUSTER, MOVED, PACKAGE, PREFIXES, InstalledTest, library_folder

STRICT = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
EXAMPLES = "share/doc/particles/examples"


class LibraryTest(InstalledTest):
    def pkg_config(self, prefix, *options):
        return shlex.split(self.output_of("pkg-config", *options, "particles",
                                          PKG_CONFIG_LIBDIR=str(library_folder(prefix) / "pkgconfig")))

    def compile(self, prefix, *command):
        self.tool(*command, *STRICT, "-o", "program", *self.pkg_config(prefix, "--cflags", "--libs"),
                  f"-Wl,-rpath,{library_folder(prefix)}")

    def test_the_exports_are_the_functions_of_the_header(self):
        self.tool("gcc", "-fsyntax-only", "-aux-info", "declared.txt", "-x", "c", PACKAGE / "include/particles.h")
        declared = re.findall(r"particles/\w+\.h:\d+:.*?(\w+) \(", self.text_of("declared.txt"))
        self.assertIn("pt_sim_advance", declared)
        self.assertEqual([name for name in declared if not name.startswith("pt_")], [])
        for prefix in PREFIXES:
            library = library_folder(prefix) / "libparticles.so"
            exported = self.output_of("nm", "--dynamic", "--defined-only", "--format=just-symbols", library).split()
            self.assertCountEqual(exported, declared)

    def test_the_library_is_named_for_its_minor_version_and_needs_no_graphics(self):
        dynamic = self.output_of("objdump", "--private-headers", library_folder(PACKAGE) / "libparticles.so")
        self.assertEqual(re.findall(r"SONAME +(\S+)", dynamic), ["libparticles.so." + self.version().rsplit(".", 1)[0]])
        self.assertNotRegex(dynamic, "RPATH|RUNPATH|GL[.EX]|png")
        self.assertEqual(self.pkg_config(PACKAGE, "--modversion"), [self.version()])

    def test_the_header_stands_alone_in_c_and_cpp(self):
        self.write("version.c", "#include <particles.h>\n#include <stdio.h>\nint main(void) { puts(pt_version()); }\n")
        for compiler, standard in (("gcc", "c99"), ("gcc", "c17"), ("g++", "c++11"), ("g++", "c++20")):
            with self.subTest(standard):
                self.compile(PACKAGE, compiler, f"-std={standard}", "version.c")
                self.assertEqual(self.output_of("./program").strip(), self.version())

    def test_the_example_shows_sand_spreading_less_with_more_friction(self):
        self.compile(PACKAGE, "gcc", "-std=c99", PACKAGE / EXAMPLES / "friction_sweep.c")
        printed = self.output_of("./program")
        (_, settled), *sweep = [tuple(map(float, row)) for row in re.findall(r"friction (\S+),.* (\S+) mm", printed)]
        self.assertAlmostEqual(settled, 50, delta=2)  # the middle of the column
        self.assertEqual([friction for friction, _ in sweep], [0.1, 0.2, 0.4, 0.8])
        centres = [centre for _, centre in sweep] + [settled]
        for farther, nearer in zip(centres, centres[1:]):
            self.assertGreater(farther, nearer + 3)
        self.assertIn(printed, (PACKAGE / "share/doc/particles/docs/library.md").read_text("utf-8"))

        steps = self.info(scene="collapsed.snap")["step"] - self.info(scene="settled.snap")["step"]
        self.simulate("--set", "walls.gate=null", "--set", "materials.sand.friction=0.8", "--format", "none",
                      scene="settled.snap", steps=steps)
        self.particles("compare", "collapsed.snap", "out/final.snap")

        self.tool("cmake", "-S", MOVED / EXAMPLES, "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={MOVED}")
        self.tool("cmake", "--build", "build")
        self.assertIn(str(MOVED), self.output_of("ldd", "build/friction-sweep"))
        self.assertEqual(self.output_of("build/friction-sweep"), printed)

    def test_the_example_reports_a_failure(self):
        self.compile(CLUSTER, "gcc", CLUSTER / EXAMPLES / "friction_sweep.c")
        self.write("settled.snap/in-the-way", "")
        self.assertIn("settled.snap", self.tool("./program", status=1).stderr)

    def test_cmake_serves_a_project_of_an_earlier_release_but_not_of_a_later_one(self):
        for wanted, status in (("0.1", 0), ("99.0", 1)):
            self.write("CMakeLists.txt", "cmake_minimum_required(VERSION 3.22)\nproject(mine C)\n"
                                         f"find_package(particles {wanted} REQUIRED)\n")
            result = self.tool("cmake", "-B", "build", "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={MOVED}", status=status)
        self.assertIn(f"version: {self.version()}", result.stderr)
