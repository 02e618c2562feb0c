"""Pixels, read without Pillow so that the window and GPU tests need only a bare Python."""

import itertools
import struct
import zlib


def contrast(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2]))


def bounds(places):
    """Left, top, right and bottom, as the outer edges of the pixels."""
    xs, ys = zip(*places)
    return min(xs), min(ys), max(xs) + 1, max(ys) + 1


def middle(places):
    left, top, right, bottom = bounds(places)
    return (left + right) / 2, (top + bottom) / 2


class Picture:
    """Rows of RGB bytes, from the top."""

    def __init__(self, rows):
        self.rows = [bytes(row) for row in rows]
        self.size = self.width, self.height = len(self.rows[0]) // 3, len(self.rows)

    @classmethod
    def from_png(cls, data):
        chunks, at = {}, 8
        while at < len(data):
            length, kind = struct.unpack_from(">I4s", data, at)
            chunks[kind] = chunks.get(kind, b"") + data[at + 8:at + 8 + length]
            at += 12 + length
        width, height, *form = struct.unpack(">IIBBBBB", chunks[b"IHDR"])
        filtered, pitch = zlib.decompress(chunks[b"IDAT"]), 1 + 3 * width
        if form != [8, 2, 0, 0, 0] or set(filtered[::pitch]) != {1}:
            raise ValueError("only 8-bit RGB with the Sub filter is read, which is what the program writes")
        rows = [bytearray(filtered[y * pitch + 1:(y + 1) * pitch]) for y in range(height)]
        for row, channel in itertools.product(rows, range(3)):
            row[channel::3] = bytes(total & 255 for total in itertools.accumulate(row[channel::3]))
        return cls(rows)

    def __eq__(self, other):
        return self.rows == other.rows

    def __repr__(self):
        return f"<picture of {self.width}x{self.height}, CRC {zlib.crc32(b''.join(self.rows)):08x}>"

    def __getitem__(self, place):
        x, y = map(int, place)
        return tuple(self.rows[y][3 * x:3 * x + 3])

    def crop(self, left, top, right, bottom):
        return Picture(row[3 * left:3 * right] for row in self.rows[top:bottom])

    def differences(self, other, above=0):
        """The places at which some channel differs by more than `above`."""
        if self.size != other.size:
            raise ValueError(f"{self} and {other} differ in size")
        return {(x, y) for y in range(self.height) if self.rows[y] != other.rows[y]
                for x in range(self.width) if contrast(self[x, y], other[x, y]) > above}

    def drawn(self):
        """The places that differ from the top left corner, which is taken to be background."""
        return self.differences(Picture([self.rows[0][:3] * self.width] * self.height))

    def brightness(self, places):
        return sum(sum(self[place]) for place in places) / (3 * len(places))
