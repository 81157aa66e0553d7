"""Video and Lottie animations. Their decoders are extras, imported on first use."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .lottie import Lottie, LottieWarning
    from .playable import Playable
    from .sources import MediaError
    from .video import Video
else:
    __getattr__, __dir__ = lazy_names(
        __name__, lottie=["Lottie", "LottieWarning"], playable=["Playable"], sources=["MediaError"], video=["Video"]
    )

__all__ = ["Lottie", "LottieWarning", "MediaError", "Playable", "Video"]
