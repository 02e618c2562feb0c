"""A private X server, and the few things that xdotool cannot do, through Xlib."""

import contextlib
import ctypes
import os
import subprocess
from ctypes import POINTER, Structure, c_char_p, c_int, c_long, c_uint, c_ulong, c_void_p

from picture import Picture

Z_PIXMAP, CLIENT_MESSAGE, RESOURCE_MANAGER, STRING = 2, 33, 23, 31


class Image(Structure):
    _fields_ = [("size_offset_format", c_int * 4), ("data", c_void_p), ("order_unit_order_pad_depth", c_int * 5),
                ("bytes_per_line", c_int), ("bits_per_pixel", c_int)]


class ClientMessage(Structure):
    _fields_ = [("type", c_int), ("serial", c_ulong), ("sent", c_int), ("display", c_void_p), ("window", c_ulong),
                ("message_type", c_ulong), ("format", c_int), ("data", c_long * 24)]


xlib = ctypes.CDLL("libX11.so.6")
for name, result, *arguments in [
    ("XOpenDisplay", c_void_p, c_char_p),
    ("XCloseDisplay", c_int, c_void_p),
    ("XDefaultRootWindow", c_ulong, c_void_p),
    ("XInternAtom", c_ulong, c_void_p, c_char_p, c_int),
    ("XGetImage", POINTER(Image), c_void_p, c_ulong, c_int, c_int, c_uint, c_uint, c_ulong, c_int),
    ("XDestroyImage", c_int, POINTER(Image)),
    ("XSendEvent", c_int, c_void_p, c_ulong, c_int, c_long, POINTER(ClientMessage)),
    ("XChangeProperty", c_int, c_void_p, c_ulong, c_ulong, c_ulong, c_int, c_int, c_char_p, c_int),
]:
    getattr(xlib, name).restype, getattr(xlib, name).argtypes = result, arguments

# Xlib's own handler would end the whole run, with no clean-up, when one viewer has crashed.
ignore_error = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p)(lambda connection, event: 0)
xlib.XSetErrorHandler(ignore_error)


@contextlib.contextmanager
def private_display():
    """Yields its name. Keys do not repeat on it, however long a busy machine holds one down."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset", "-r"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            if not number:
                raise RuntimeError(f"{' '.join(command)} did not start")
            yield f":{number}"
        finally:
            server.terminate()


def display_for_tests():
    given = os.environ.get("PARTICLES_TEST_DISPLAY")
    if not given:
        return private_display()
    # Left open, because a server resets when its last client goes, and turns new ones away meanwhile.
    if not xlib.XOpenDisplay(given.encode()):
        raise RuntimeError(f"cannot open the display {given}")
    return contextlib.nullcontext(given)


@contextlib.contextmanager
def connected(display):
    connection = xlib.XOpenDisplay(display.encode())
    if not connection:
        raise RuntimeError(f"cannot open the display {display}")
    try:
        yield connection
    finally:
        xlib.XCloseDisplay(connection)


def grab(display, window, left, top, right, bottom):
    width, height = right - left, bottom - top
    with connected(display) as connection:
        image = xlib.XGetImage(connection, window, left, top, width, height, 0xFFFFFF, Z_PIXMAP)
        if not image or image.contents.bits_per_pixel != 32:
            raise RuntimeError("the window is gone or off the screen, or the screen's depth is not 24")
        pitch = image.contents.bytes_per_line
        bgrx = ctypes.string_at(image.contents.data, pitch * height)
        xlib.XDestroyImage(image)
    rows = [bytearray(3 * width) for _ in range(height)]
    for y, row in enumerate(rows):
        for channel in range(3):
            row[channel::3] = bgrx[y * pitch + 2 - channel:y * pitch + 4 * width:4]
    return Picture(rows)


def ask_to_close(display, window):
    """As a window manager does for its close button."""
    with connected(display) as connection:
        message = ClientMessage(type=CLIENT_MESSAGE, window=window, format=32,
                                message_type=xlib.XInternAtom(connection, b"WM_PROTOCOLS", False))
        message.data[0] = xlib.XInternAtom(connection, b"WM_DELETE_WINDOW", False)
        xlib.XSendEvent(connection, window, False, 0, message)


def set_dpi(display, dpi):
    """As a desktop does. It replaces all of the display's resources."""
    text = f"Xft.dpi:\t{dpi}\n".encode()
    with connected(display) as connection:
        xlib.XChangeProperty(connection, xlib.XDefaultRootWindow(connection), RESOURCE_MANAGER, STRING, 8, 0, text,
                             len(text))
