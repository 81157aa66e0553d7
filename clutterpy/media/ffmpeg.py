"""PyAV, or an error that names the extra."""

from .sources import MediaError

try:
    import av
    import av.filter
    import av.sidedata.sidedata
except ImportError:
    raise MediaError("video needs an extra: pip install 'clutterpy[video]'") from None

__all__ = ["av"]
