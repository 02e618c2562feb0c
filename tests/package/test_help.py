"""The man page and the completion say what the program's own help says."""

import os
import re
import subprocess

from installed import PACKAGE, InstalledTest
from support import PROGRAM

MAN_PAGE = PACKAGE / "share/man/man1/particles.1.gz"

# What bash does at a Tab, for words that are already split. compopt works only at a real one.
TAB = r"""
source /usr/share/bash-completion/bash_completion
source "$1"
compopt() { :; }
COMP_LINE=$2 COMP_POINT=${#2} COMP_WORDS=("${@:3}") COMP_CWORD=$(($# - 3))
[[ $(complete -p particles) =~ -F\ ([^ ]+) ]] && "${BASH_REMATCH[1]}"
printf '%s\n' "${COMPREPLY[@]}"
"""


class HelpTest(InstalledTest):
    def setUp(self):
        super().setUp()
        self.help = self.particles("--help").stdout
        self.options = {"--help", "--version", *re.findall(r"--[a-z][a-z-]*", self.help)}
        self.commands = set(re.findall(r"^  particles ([a-z]+)", self.help, re.MULTILINE))
        self.scenes = {line.split()[0] for line in self.particles("scenes").stdout.splitlines()}

    def choices(self, option):
        (text,) = re.findall(rf"^  {option} \w+ +(.*)$", self.help, re.MULTILINE)
        return set(re.findall(r"\w+", text)) - {"any", "of", "default", "and", "or"}

    def offered(self, typed):
        line = f"particles {typed}"
        words = re.findall(r"=|[^ =]+", line) + [""] * line.endswith(" ")
        script = PACKAGE / "share/bash-completion/completions/particles"
        result = self.tool("bash", "-c", TAB, "bash", script, line, *words, PATH=f"{PACKAGE}/bin:{os.environ['PATH']}")
        self.assertEqual(result.stderr, "")
        return set(result.stdout.splitlines()) - {""}

    def test_the_man_page_has_an_entry_for_each_command_and_option(self):
        result = self.tool("man", "--warnings", "--local-file", MAN_PAGE, MANWIDTH="80", LC_ALL="C.UTF-8")
        self.assertEqual(result.stderr, "")
        sections = dict(re.findall(r"^([A-Z ]+)\n((?: .*\n|\n)*)", result.stdout, re.MULTILINE))
        self.assertEqual(set(re.findall(r"^ {7}(--[a-z-]+)", sections["OPTIONS"], re.MULTILINE)), self.options)
        self.assertEqual(set(re.findall(r"^ {7}([a-z]+)", sections["COMMANDS"], re.MULTILINE)), self.commands)
        for option in ("--backend", "--color", "--format", "--map"):
            self.assert_mentions(sections["OPTIONS"], *self.choices(option))
        self.assertIn(self.version(), result.stdout)

    def test_the_first_word_is_a_command_or_a_scene(self):
        self.write("notes.txt", "")
        self.assertEqual(self.offered(""), self.commands | self.scenes | {"pile.yaml"})
        self.assertEqual(self.offered("--quiet --set a=1 --seed=2 --threads 1 d"), {"dam-break", "drum"})

    def test_each_command_is_offered_the_options_that_it_takes(self):
        values = {"--backend": "cpu", "--color": "spin", "--format": "csv", "--map": "none",
                  "--size": "32x32", "--skin": "auto"}
        takes_value = set(re.findall(r"(--[a-z-]+) [A-Z]", self.help))
        for command in self.commands | {""}:
            # Options are checked before these are found missing.
            start = command.split() + ["missing.yaml"] * (2 if command in ("compare", "export") else 1)
            taken = set()
            for option in self.options:
                value = [values.get(option, "32")] if option in takes_value else []
                message = subprocess.run([PROGRAM, *start, option, *value], cwd=self.folder, check=False,
                                         capture_output=True, text=True).stderr
                taken |= set() if f"{option} does not apply to {command or 'a run'};" in message else {option}
            with self.subTest(command):
                self.assertEqual(self.offered(f"{command} --"), taken)

    def test_a_word_after_an_option_is_its_value_only_if_it_takes_one(self):
        for option in self.options:
            with self.subTest(option):
                self.assertEqual("drum" in self.offered(f"{option} "), not re.search(f"{option} [A-Z]", self.help))

    def test_values(self):
        for option in ("--backend", "--color", "--format", "--map"):
            self.assertEqual(self.offered(f"gas {option} "), self.choices(option))
        self.assertEqual(self.offered("--backend=c"), {"cpu", "cuda"})
        self.assertEqual(self.offered("--format vtp,c"), {"vtp,csv", "vtp,contacts"})

    def test_operands(self):
        for name in ("a run/final.snap", "first.snap", "first.png", "notes.txt"):
            self.write(name, "")
        for typed, expected in (("scenes ", self.scenes), ("scenes gas ", set()), ("gas ", set()),
                                ("info ", self.scenes | {"a run", "first.snap", "pile.yaml"}),
                                ("view ", {"a run"}), ("gas --out ", {"a run"}),
                                ("compare first.snap ", {"a run", "first.snap"}),
                                ("export first.snap ", {"a run", "first.png"})):
            with self.subTest(typed):
                self.assertEqual(self.offered(typed), expected)
