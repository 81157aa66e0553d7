"""The errors of both packages."""


class Error(Exception):
    """Base class of every error that renderlist and clutterpy raise."""


class InvalidValueError(Error, ValueError):
    """A value was refused, and nothing was changed."""


class GraphError(InvalidValueError):
    """A frame graph cannot be drawn or loaded. The message starts with the path of the node."""


class UsageError(Error, RuntimeError):
    """A call came at the wrong time or from the wrong thread."""


class StaleHandleError(UsageError):
    """A marker, entry or actor was used after its removal."""


class ShaderError(Error):
    """A program did not compile or link. The message holds the driver's log."""


class ContextError(Error):
    """OpenGL 3.3 is not available, and the message says what to install; or it is out of memory."""
