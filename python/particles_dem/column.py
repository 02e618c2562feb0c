"""The arrays that a simulation gives."""
from typing import Any

import numpy as np


def in_place(operation: np.ufunc) -> Any:
    return lambda self, other: operation(self, other, out=self if self.flags.writeable else None)


class Column(np.ndarray[Any, np.dtype[Any]]):
    """A read-only array for which += and its like give a new one, so that `sim["velocity"] *= 0.5` works."""

    __iadd__ = in_place(np.add)
    __isub__ = in_place(np.subtract)
    __imul__ = in_place(np.multiply)
    __itruediv__ = in_place(np.true_divide)
    __ifloordiv__ = in_place(np.floor_divide)
    __imod__ = in_place(np.remainder)
    __ipow__ = in_place(np.power)
    __ixor__ = in_place(np.bitwise_xor)
    __iand__ = in_place(np.bitwise_and)
    __ior__ = in_place(np.bitwise_or)

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self.flags.writeable:
            raise ValueError("a column is a read-only copy: change its .copy(), and assign that to sim[name]")
        np.asarray(self)[index] = value

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is computed from it is a plain array or number."""
        return np.asarray(array)[()]

    def __repr__(self) -> str:
        return repr(np.asarray(self))
