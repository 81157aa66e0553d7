"""A scripted visit to the kiosk, for the README's film."""

from collections.abc import Iterator

import clutterpy as cp
from clutterpy.testing import Driver, export_animation

FPS, SECONDS = 12.5, 12


def pause(seconds: float) -> Iterator[float]:
    """A step for each frame, with the share of the time that has passed."""
    count = max(round(seconds * FPS), 1)
    return (step / count for step in range(1, count + 1))


def gesture(driver: Driver, seconds: float, *strokes: tuple[complex, complex]) -> Iterator[float]:
    """Move a finger along each stroke, with a dot under it."""
    fingers = [driver.touch((start.real, start.imag)) for start, _ in strokes]
    dots = cp.Sprites(sizes=26, colors="#ffffff90", roundness=1, floating=True)
    driver.stage.add_child(dots)
    for done in pause(seconds):
        for finger, (start, end) in zip(fingers, strokes, strict=True):
            place = start + (end - start) * cp.ease("ease-in-quad", done)
            finger.move((place.real, place.imag))
        dots.positions = [finger.position for finger in fingers]
        yield done
    dots.destroy()
    for finger in fingers:
        finger.lift()


def middle(actor: cp.Actor, across: float = 0.5, down: float = 0.5) -> complex:
    return complex(*actor.to_stage(actor.width * across, actor.height * down))


def visit(driver: Driver) -> Iterator[float]:
    def tap(target: str | cp.Actor, then: float) -> Iterator[float]:
        place = middle(driver.find(text=target, role="button") if isinstance(target, str) else target)
        yield from gesture(driver, 0.16, (place, place))
        yield from pause(then)

    yield from pause(1.2)
    yield from tap("Floor plan", 0.5)
    yield from tap(room := driver.find("light"), 1.0)
    case, centre = middle(room, 0.565, 0.61), middle(driver.find(text="Floor plan", role="image"))
    yield from gesture(driver, 1.1, (case - 4, centre - 80), (case + 4, centre + 80))
    yield from pause(0.5)
    yield from tap("Back", 0.6)
    yield from tap("Pictures", 0.5)
    centre = middle(flow := driver.find(text="Pictures", role="image"))
    yield from gesture(driver, 0.5, (centre + 60, centre - 60))
    yield from pause(0.6)
    yield from tap(flow, 1.1)
    yield from tap("Back", 0.6)
    yield from tap("Night sky", SECONDS)


def film(stage: cp.Stage, path: str) -> None:
    with stage:
        # A GIF stores what changes, and a slow sky changes in few frames.
        sky = stage.find("sky")
        assert isinstance(sky, cp.Video)
        sky.rate = 1 / 8
        steps = visit(Driver(stage))
        export_animation(stage, path, SECONDS, fps=FPS, progress=lambda done, total: next(steps))
    print(path)
