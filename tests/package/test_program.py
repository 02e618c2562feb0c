"""The installed program, and what the package says of itself."""

import re

from installed import CLUSTER, DEB, MOVED, PACKAGE, PREFIXES, SCRATCH, InstalledTest

GRAPHICS = r"(?i)\b(lib)?(e?gl|glx|opengl|glew|glfw3?|imgui|cglm|png(16)?|x11|xcb|dejavu\w*)(\b|_)"


class InstalledProgramTest(InstalledTest):
    def test_every_copy_runs_the_default_scene_to_the_same_bytes(self):
        for prefix in PREFIXES:
            self.tool(prefix / "bin/particles", "--steps", 1000, "--frame-every", 500, "--out", prefix.name)
        self.assertGreater(int(self.rows_of("usr/stats.csv")[-1]["contacts"]), 0)
        self.assertIn("final.snap", self.names_in("usr"))
        for prefix in (MOVED, CLUSTER):
            self.assertTrue(self.contents_of(prefix.name) == self.contents_of("usr"), prefix)

    def test_the_default_scene_is_drawn(self):
        self.particles("--steps", 1, "--out", "out", "--format", "png", "--size", "160x120")
        self.particles("export", "dam-break", "empty.png", "--size", "160x120", "--set", "particles=[]")
        drawn = self.picture_of("out/frames/step_0000000001.png")
        self.assertEqual((drawn.width, drawn.height), (160, 120))
        self.assertNotEqual(drawn, self.picture_of("empty.png"))

    def test_the_tutorial_has_its_files(self):
        self.assertGreater(self.info(scene=PACKAGE / "share/doc/particles/examples/hopper.yaml")["triangles"], 0)

    def test_the_manual_has_the_pages_and_pictures_that_it_links_to(self):
        top = PACKAGE / "share/doc/particles"
        links = [(page, link) for page in top.rglob("*.md")
                 for link in re.findall(r"\]\(((?:\.\./examples/|\w[\w-]*[/.])[^)#:]*)[)#]", page.read_text("utf-8"))]
        self.assertGreater(len(links), 20)
        self.assertEqual([(page.name, link) for page, link in links if not (page.parent / link).exists()], [])

    def test_the_package_names_what_it_links_and_what_it_loads(self):
        self.assertEqual(self.output_of("dpkg-deb", "--field", DEB, "Version").strip(), self.version())
        self.assert_mentions(self.output_of("dpkg-deb", "--field", DEB, "Depends"), "libc6 (>=",
                             "libyaml", "libgomp", "libglfw", "libegl-mesa0", "libgl1-mesa-dri")

    def test_the_package_has_its_terms_and_those_of_the_font(self):
        self.assertIn("MIT License", (PACKAGE / "share/doc/particles/copyright").read_text("utf-8"))
        self.assertIn("Bitstream", (PACKAGE / "share/doc/particles/copyright.fonts-dejavu-core").read_text("utf-8"))

    def test_a_cluster_build_looks_for_includes_and_loads_no_graphics(self):
        self.assertRegex(self.output_of("ldd", PACKAGE / "bin/particles"), GRAPHICS)
        found = re.findall(r"^\w+:(?:FILE)?PATH=(.*)$", (SCRATCH / "cluster-cache.txt").read_text("utf-8"), re.M)
        included = re.findall(r"^ +(/usr/.*)$", (SCRATCH / "cluster-headers.txt").read_text("utf-8"), re.M)
        loaded = self.output_of("ldd", CLUSTER / "bin/particles").splitlines()
        for paths in (found, included, loaded):
            self.assertTrue(any("yaml" in path for path in paths))
            self.assertEqual([path for path in paths if re.search(GRAPHICS, path)], [])
