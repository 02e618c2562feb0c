"""The library's header through cffi. See write_binding.py."""
from typing import Any

ffi: Any
lib: Any
