"""Writes the C of particles_dem._capi from the public header, so that no declaration is kept twice.

usage: write_binding.py HEADER OUTPUT
"""
import re
import sys
from pathlib import Path
from typing import Iterator

import cffi


def declarations(header: Path, seen: set[Path]) -> Iterator[str]:
    """The lines of a header and its parts, without those that only a preprocessor can read."""
    seen.add(header)
    text = re.sub(r"#ifdef __cplusplus.*?#endif", "", header.read_text("utf-8"), flags=re.DOTALL)
    for line in text.splitlines():
        if part := re.match(r'#include "(.+)"', line):
            if header.parent / part[1] not in seen:
                yield from declarations(header.parent / part[1], seen)
        elif constant := re.match(r"#define (\w+) (\S+)", line):
            yield f"#define {constant[1]} {constant[2] if constant[2].rstrip('U').isdigit() else '...'}"
        elif not line.startswith("#"):
            yield line


def main(header: str, output: str) -> None:
    ffi = cffi.FFI()
    ffi.cdef("\n".join(declarations(Path(header), set())))
    ffi.set_source("particles_dem._capi", '#include "sim/particles.h"', compiler_verbose=False)
    ffi.emit_c_code(output)
    # cffi misplaces the const of a pointer to arrays.
    Path(output).write_text(re.sub(r"(\w+)\(const \*", r"const \1(*", Path(output).read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
