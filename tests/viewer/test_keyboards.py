"""Keys under other layouts than the US one."""

import subprocess

import x11
from window import WindowTest

# X's codes for the keys in these places of a US keyboard.
SHIFT, CONTROL = 50, 37
CODES = {**dict(zip("1234567890", range(10, 20))), **dict(zip("qwertyuiop", range(24, 34))),
         **dict(zip("asdfghjkl;", range(38, 48))), **dict(zip("zxcvbnm,./", range(52, 62)))}


class KeyboardTest(WindowTest):
    open_display = staticmethod(x11.private_display)  # a layout holds for the whole display

    def choose_layout(self, *layout):
        subprocess.run(["setxkbmap", "-display", self.display, *layout], check=True)

    def open_with(self, *layout):
        self.choose_layout(*layout)
        return self.open_paused()

    def assert_steps_saves_and_quits(self, window, step, save, leave):
        window.press(step)
        window.wait_until_paused(1, name="pile")
        window.press(save, leave)
        window.wait_for_exit()
        self.assertEqual(window.saved_files(), ["pile-1.snap"])

    def test_under_russian_the_keys_are_where_a_us_keyboard_has_them(self):
        window = self.open_with("ru")
        window.press(f"{CONTROL}+{CODES['p']}", f"{SHIFT}+{CODES['7']}")  # no picture, and a question mark
        self.assert_steps_saves_and_quits(window, CODES["."], CODES["s"], CODES["q"])

    def test_a_switch_to_russian_in_an_open_window_is_followed(self):
        window = self.open_with("us", "-variant", "dvorak")
        window.press(CODES["s"])
        self.choose_layout("ru")
        self.assert_steps_saves_and_quits(window, CODES["/"], CODES["s"], CODES["q"])

    def test_under_hebrew_a_key_that_also_types_a_latin_letter_acts_once(self):
        self.assert_steps_saves_and_quits(self.open_with("il"), CODES["."], f"{SHIFT}+{CODES['s']}", CODES["q"])

    def test_under_azerty_the_keys_are_those_that_type_the_letters(self):
        window = self.open_with("fr")
        window.press(CODES["q"], CODES["2"])  # a and é
        self.assert_steps_saves_and_quits(window, f"{SHIFT}+{CODES[',']}", CODES["s"], CODES["a"])

    def test_under_dvorak_the_keys_are_those_that_type_the_letters(self):
        window = self.open_with("us", "-variant", "dvorak")
        window.press(CODES["q"], CODES["s"])  # an apostrophe and o
        self.assert_steps_saves_and_quits(window, CODES["e"], CODES[";"], CODES["x"])
