"""Draws the pictures that the photo browser shows when it is given no folder."""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageColor, ImageDraw

WIDTH, HEIGHT = 600, 400
#: The top of the sky, the horizon and the nearest hills.
LIGHTS = {
    "dawn": ("#5b6bb5", "#ffd3b0", "#35295a"),
    "noon": ("#2f8fe0", "#d9f1ff", "#14573f"),
    "dusk": ("#52226e", "#ff9a56", "#260f33"),
    "mist": ("#8fb3b8", "#f1f0e4", "#24484f"),
    "night": ("#070c26", "#3f5ba8", "#050816"),
    "autumn": ("#e9a23b", "#fdeec6", "#7a2617"),
}


def landscape(seed: int, light: str) -> Image.Image:
    rng = np.random.default_rng(seed)
    sky, horizon, ground = (np.array(ImageColor.getrgb(color), float) for color in LIGHTS[light])
    down = np.linspace(0, 1.6, HEIGHT).clip(0, 1)[:, None, None]
    picture = Image.fromarray((sky + (horizon - sky) * down).astype(np.uint8)).resize((2 * WIDTH, 2 * HEIGHT), 0)
    draw, (x, y), radius = ImageDraw.Draw(picture), rng.uniform((200, 130), (1000, 280)), rng.uniform(40, 75)
    draw.ellipse((x - radius, y - radius, x + radius, y + radius), "#fff8e6")
    xs = np.arange(0, 2 * WIDTH + 1, 8)
    for layer in range(1, 6):
        bumps = (np.interp(xs, np.linspace(0, xs[-1], n), rng.normal(0, 230 / n, n)) for n in (5, 11, 23, 61))
        ridge = zip(xs.tolist(), (270 + layer * 85 + np.sum(list(bumps), 0)).tolist(), strict=True)
        color = tuple((horizon + (ground - horizon) * (0.1 + layer * 0.18)).astype(int))
        draw.polygon([(0, 2 * HEIGHT), *ridge, (2 * WIDTH, 2 * HEIGHT)], color)
    return picture.reduce(2)


def landscapes(stage) -> Path:
    """A folder of pictures, which goes with the stage."""
    folder = TemporaryDirectory()
    stage.destroyed.connect(folder.cleanup)
    for seed, (place, light) in enumerate(product(("Alps", "Andes", "Atlas", "Urals"), LIGHTS)):
        landscape(seed, light).save(Path(folder.name, f"{place}, {light}.bmp"))
    return Path(folder.name)
