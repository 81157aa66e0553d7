"""Effects on the picture of an actor and its children, and gradients."""

from .deform import DeformEffect, PageTurnEffect
from .effect import BlurEffect, BrightnessContrastEffect, ColorizeEffect, DesaturateEffect, DropShadowEffect, Effect
from .gradients import LinearGradient, RadialGradient
from .shader import ShaderEffect

__all__ = [
    "BlurEffect",
    "BrightnessContrastEffect",
    "ColorizeEffect",
    "DeformEffect",
    "DesaturateEffect",
    "DropShadowEffect",
    "Effect",
    "LinearGradient",
    "PageTurnEffect",
    "RadialGradient",
    "ShaderEffect",
]
