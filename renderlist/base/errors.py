"""The errors of both packages."""


class Error(Exception):
    """The base class of every error that renderlist and clutterpy raise."""


class InvalidValueError(Error, ValueError):
    """A value was refused, and nothing was changed."""


class GraphError(InvalidValueError):
    """A frame graph cannot be drawn or loaded. The message starts with the path of the node."""


class UsageError(Error, RuntimeError):
    """A call came at the wrong time or from the wrong thread."""


class StaleHandleError(UsageError):
    """A marker, entry or actor was used after its removal."""


class ShaderError(Error):
    """A GLSL program did not compile or link. The message holds the driver's log."""


class ContextError(Error):
    """OpenGL 3.3 or ES 3.0 is not available, or has run out of memory. The message says what to install."""
