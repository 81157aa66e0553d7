"""Effects on the picture of an actor and its children, and gradients."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .deform import DeformEffect, PageTurnEffect
    from .effect import BlurEffect, BrightnessContrastEffect, ColorizeEffect, DesaturateEffect, DropShadowEffect, Effect
    from .gradients import ConicGradient, LinearGradient, RadialGradient
    from .shader import ShaderEffect
else:
    __getattr__, __dir__ = lazy_names(
        __name__,
        deform=["DeformEffect", "PageTurnEffect"],
        effect=[
            "BlurEffect",
            "BrightnessContrastEffect",
            "ColorizeEffect",
            "DesaturateEffect",
            "DropShadowEffect",
            "Effect",
        ],
        gradients=["ConicGradient", "LinearGradient", "RadialGradient"],
        shader=["ShaderEffect"],
    )

__all__ = [
    "BlurEffect",
    "BrightnessContrastEffect",
    "ColorizeEffect",
    "ConicGradient",
    "DeformEffect",
    "DesaturateEffect",
    "DropShadowEffect",
    "Effect",
    "LinearGradient",
    "PageTurnEffect",
    "RadialGradient",
    "ShaderEffect",
]
