def pack(owner: object, address: int, device: tuple[int, int], type: tuple[int, int], rows: int, width: int, /
         ) -> object:
    """A capsule, which keeps the owner of the memory alive."""


def describe(capsule: object, /) -> tuple[int, tuple[int, int], tuple[int, ...], bool]:
    """The address, type and shape, and whether there are gaps."""
