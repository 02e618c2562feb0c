"""What the library's statuses become."""


class Error(Exception):
    """Any failure of the library. As itself, that of the memory, the disk or the GPU."""


class InputError(Error, ValueError):
    """A scene, file or value was refused. Nothing has changed."""


class UnknownName(InputError, KeyError):
    """There is no column or entry of this name."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


class UnstableError(Error):
    """The simulation cannot go on. Rewind it, or start another."""


class SceneWarning(UserWarning):
    """Something is allowed, but probably not meant."""
