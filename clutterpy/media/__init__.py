"""Video and Lottie animations. Their decoders are extras, imported on first use."""

__all__: list[str] = []
