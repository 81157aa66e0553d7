"""Pictures."""

from .cache import image_cache
from .decoding import ImageError
from .image import Image
from .loading import Load, wait_for_images
from .placing import Fit

__all__ = ["Fit", "Image", "ImageError", "Load", "image_cache", "wait_for_images"]
