"""Pictures."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .cache import image_cache
    from .decoding import ImageError
    from .image import Image
    from .loading import Load, wait_for_images
    from .placing import Fit
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        cache=["image_cache"],
        decoding=["ImageError"],
        image=["Image"],
        loading=["Load", "wait_for_images"],
        placing=["Fit"],
    )

__all__ = ["Fit", "Image", "ImageError", "Load", "image_cache", "wait_for_images"]
