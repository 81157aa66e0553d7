"""Paints a model pixel by pixel, in paint order. It shares no code with the product.

It does not antialias. Instead each picture has a fifth channel that is positive where an edge or a texture
boundary is near, and such pixels are left out of the comparison.
"""

import math

import numpy as np

from tests.oracles.model import BACKGROUND, HEIGHT, PICTURES, WIDTH

BORDER = 24  # filters bring in what lies outside the stage
Y, X = np.mgrid[-BORDER : HEIGHT + BORDER, -BORDER : WIDTH + BORDER] + 0.5
EYE = HEIGHT / 2 / math.tan(math.radians(30))
PROJECTION = np.array([[1, 0, -WIDTH / 2 / EYE, 0], [0, 1, -HEIGHT / 2 / EYE, 0], [0, 0, -1 / EYE, 1]])
STAGE = np.s_[BORDER:-BORDER, BORDER:-BORDER]


def four_by_four(m):
    return np.array([[m.a, m.c, m.xz, m.tx], [m.b, m.d, m.yz, m.ty], [m.zx, m.zy, m.zz, m.tz], [0, 0, 0, 1]])


class Plane:
    def __init__(self, world, offset):
        self.forward = np.array([[1, 0, offset[0]], [0, 1, offset[1]], [0, 0, 1]]) @ (PROJECTION @ world)[:, [0, 1, 3]]
        (a, c, _), (b, d, _), (p, q, w) = self.forward
        self.flat = abs(p) + abs(q) < 1e-14
        self.aligned = self.flat and min(abs(b) + abs(c), abs(a) + abs(d)) < 1e-12
        self.scale = max(math.hypot(a, b), math.hypot(c, d)) / max(w, 0.01)

    def local(self, dx=1e-6, dy=1e-6):
        x, y, nearness = (row[0] * (X + dx) + row[1] * (Y + dy) + row[2] for row in np.linalg.inv(self.forward))
        return x / nearness, y / nearness, nearness

    def near_outline(self, points):
        """Within a pixel and a half of the polygon's edges."""
        mapped = self.forward @ np.column_stack((points, np.ones(len(points)))).T
        if mapped[2].min() < 0.05:
            return np.ones(X.shape, bool)
        ring, near = (mapped[:2] / mapped[2]).T, np.zeros(X.shape, bool)
        for (x0, y0), (x1, y1) in zip(ring, np.roll(ring, -1, 0), strict=True):
            box = np.s_[_span(y0, y1), _span(x0, x1)]
            x, y, dx, dy = X[box] - x0, Y[box] - y0, x1 - x0, y1 - y0
            t = np.clip((x * dx + y * dy) / max(dx * dx + dy * dy, 1e-12), 0, 1)
            near[box] |= np.hypot(x - t * dx, y - t * dy) < 1.5
        return near

    def cover(self, shape, inset=0, exact=True):
        """Which pixel centres a shape holds, and which pixels are in doubt."""
        x, y, nearness = self.local()
        points = shape.points
        if points:
            winding = 0
            for (x0, y0), (x1, y1) in zip(points, points[1:] + points[:1], strict=True):
                left = (x1 - x0) * (y - y0) - (x - x0) * (y1 - y0)
                winding = winding + ((y0 <= y) & (y < y1) & (left > 0)) * 1 - ((y1 <= y) & (y < y0) & (left < 0))
            inside = winding % 2 == 1 if shape.even_odd else winding != 0
        else:
            left, top, width, height = shape.box
            radius = max(min(shape.radius, width / 2, height / 2) - inset, 0)
            half_x, half_y, cx, cy = width / 2 - inset, height / 2 - inset, left + width / 2, top + height / 2
            dx, dy = abs(x - cx) - half_x, abs(y - cy) - half_y
            inside = (dx < 0) & (dy < 0) & (np.hypot((dx + radius).clip(0), (dy + radius).clip(0)) <= radius)
            if exact and self.aligned and not shape.radius and not inset:
                return inside & (nearness > 0), np.zeros(X.shape, bool)
            points = [
                (
                    cx + sx * (half_x - radius) + radius * math.cos(angle),
                    cy + sy * (half_y - radius) + radius * math.sin(angle),
                )
                for corner, (sx, sy) in enumerate(((1, 1), (-1, 1), (-1, -1), (1, -1)))
                for angle in np.radians(90 * corner + np.linspace(0, 90, 7 if radius else 1))
            ]
        return inside & (nearness > 0), self.near_outline(points)


def _span(a, b):
    return slice(*(int(np.clip(end + BORDER, 0, 10_000)) for end in (min(a, b) - 3, max(a, b) + 3)))


def both(first, second):
    """The intersection of two (inside, doubt) pairs."""
    possible = (first[0] | first[1]) & (second[0] | second[1])
    return first[0] & second[0], (first[1] | second[1]) & possible


EVERYTHING = np.ones(X.shape, bool), np.zeros(X.shape, bool)


def slide(picture, scale):
    return np.roll(picture, 2 * (scale >= 0.5), axis=1)[..., [1, 2, 0, 3, 4]]


def hard_light(b, s):
    return np.where(s <= 0.5, 2 * s * b, b + (2 * s - 1) - b * (2 * s - 1))


def soft_light(b, s):
    d = np.where(b <= 0.25, ((16 * b - 12) * b + 4) * b, np.sqrt(b))
    return np.where(s <= 0.5, b - (1 - 2 * s) * b * (1 - b), b + (2 * s - 1) * (d - b))


#: The W3C's functions of the straight colours behind and in front.
SEPARABLE = {
    "over": lambda b, s: s,
    "multiply": lambda b, s: b * s,
    "screen": lambda b, s: b + s - b * s,
    "overlay": lambda b, s: hard_light(s, b),
    "darken": np.minimum,
    "lighten": np.maximum,
    "color-dodge": lambda b, s: np.where(b == 0, 0, np.where(s == 1, 1, np.minimum(1, b / (1 - s).clip(1e-9)))),
    "color-burn": lambda b, s: np.where(b == 1, 1, np.where(s == 0, 0, 1 - np.minimum(1, (1 - b) / s.clip(1e-9)))),
    "hard-light": hard_light,
    "soft-light": soft_light,
    "difference": lambda b, s: abs(b - s),
    "exclusion": lambda b, s: b + s - 2 * b * s,
}


def straight(picture):
    return (picture[..., :3] / picture[..., 3:4].clip(1e-9)).clip(0, 1)


def over(top, under):
    """Of two pictures with their doubts."""
    through = 1 - top[..., 3:4]
    return np.dstack((top[..., :4] + under[..., :4] * through, top[..., 4] + under[..., 4] * (through[..., 0] > 0)))


class Canvas:
    """A picture. Blend modes and backdrops on it also see `ground`, as in a W3C group that is not isolated."""

    def __init__(self, color=(0, 0, 0, 0), ground=None):
        self.picture = np.zeros((*X.shape, 5))
        self.picture[..., :4] = np.array(color) / 255
        self.ground, self.depth = ground, None

    def seen(self):
        return self.picture if self.ground is None else over(self.picture, self.ground)

    def blend(self, source, region, mode="over"):
        inside, doubt = region
        source = source * inside[..., None]
        alpha = source[..., 3:4]
        if mode == "erase":
            result = np.dstack((self.picture[..., :4] * (1 - alpha), self.picture[..., 4] + source[..., 4]))
        elif mode == "add":
            seen, result = self.seen(), self.picture + source
            total = np.minimum(seen[..., :3] + source[..., :3], 1)
            result[..., 3] = result[..., 3].clip(0, 1)
            result[..., :3] = total - (0 if self.ground is None else self.ground[..., :3] * (1 - result[..., 3:4]))
            result[..., 4] += seen[..., 4] * (alpha[..., 0] > 0)
        else:
            if mode != "over":
                seen, function = self.seen(), SEPARABLE[mode]
                b, s, weight = straight(seen), straight(source), seen[..., 3:4]
                # Where a function is steep, or a colour brighter than its alpha, rounding decides.
                step_b, step_s = 1 / 255 / weight.clip(1e-3), 1 / 255 / alpha.clip(1e-3)
                ends = [function((b + k * step_b).clip(0, 1), (s + k * step_s).clip(0, 1)) for k in (-1, 1)]
                steep = (abs(ends[0] - ends[1]) * weight * alpha).max(2) > 7 / 255
                bright = (seen[..., :3] > weight + 0.01).any(2) | (source[..., :3] > alpha + 0.01).any(2)
                source[..., :3] = source[..., :3] * (1 - weight) + function(b, s) * alpha * weight
                source[..., 4] += (seen[..., 4] + steep + bright) * (alpha[..., 0] > 0)
            result = over(source, self.picture)
        self.picture = np.dstack((np.round(result[..., :4] * 255) / 255, result[..., 4] + doubt))

    def draw(self, primitive, world, offset, opacity, region):
        shape, special, own = primitive.shape, primitive.special, world @ four_by_four(primitive.modelview)
        if special == "vertex":
            own = own @ np.array([[1, 0.25, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
        plane = Plane(own, offset)
        covered = plane.cover(shape, exact=special != "vertex")
        if primitive.border and min(shape.box[2:]) > 2 * primitive.border:
            hole, doubt = plane.cover(shape, primitive.border)
            covered = both(covered, (~hole, doubt))
        region = both(region, covered)
        for clip, modelview in primitive.clips:
            region = both(region, Plane(world @ four_by_four(modelview), offset).cover(clip))

        source = np.zeros((*X.shape, 5))
        source[..., :4] = premultiplied(primitive.color)
        if primitive.picture is not None:
            x, y, _ = plane.local()
            low = np.min(shape.points, 0) if shape.points else shape.box[:2]
            size = np.ptp(shape.points, axis=0) if shape.points else shape.box[2:]
            u, v = (x - low[0]) / size[0], (y - low[1]) / size[1]
            corners = np.array(
                [premultiplied(color) for color in PICTURES[primitive.picture][[0, 0, -1, -1], [0, -1, 0, -1]]]
            )
            source[..., :4] *= corners[2 * (v > 0.5) + (u > 0.5)]
            for axis in (u, v):
                source[..., 4] += abs(axis - 0.5) < 0.04 + 2 * np.hypot(*np.gradient(axis))
        if special == "fragment":
            source = source[..., [2, 1, 0, 3, 4]]
        if special == "backdrop":
            behind = slide(self.seen(), plane.scale)
            behind[:, : BORDER + 2, 4] = 1
            source = np.dstack((source[..., :4] * behind[..., :4], behind[..., 4]))
        source[..., :4] *= opacity
        if special == "depth":
            region = self.test_depth(plane.local()[2], source, region)
        else:
            self.depth = None
        self.blend(source, region, primitive.blend)

    def test_depth(self, nearness, source, region):
        if self.depth is None:
            self.depth = np.zeros(X.shape), np.zeros(X.shape, bool)
        nearest, unsure = self.depth
        inside, doubt = both(region, (nearness >= nearest, unsure | (abs(nearness - nearest) < 1e-4)))
        self.depth = (
            np.where(inside & (source[..., 3] > 0), nearness, nearest),
            unsure | doubt | (inside & (source[..., 4] > 0)),
        )
        return inside, doubt


def premultiplied(color):
    return np.append(np.array(color[:3]) * (color[3] / 255), color[3]) / 255


def eye_in(world):
    """Where the stage's eye is in a space."""
    return np.linalg.solve(world, (WIDTH / 2, HEIGHT / 2, EYE, 1))


def with_perspective(world, group):
    """The parent's space, sheared and scaled along z so that the stage's eye lies where the group wants its own."""
    x, y, distance = group.perspective
    x, y, _, _ = four_by_four(group.transform) @ (x, y, 0, 1)
    eye_x, eye_y, eye_z, _ = eye_in(world)
    change = np.eye(4)
    change[:3, 2] = np.array([eye_x - x, eye_y - y, eye_z]) / math.copysign(distance, eye_z)
    return world @ change


def paint_group(canvas, group, world, offset, opacity, region):
    if not group.visible:
        return
    if group.perspective:
        world = with_perspective(world, group)
    world, opacity = world @ four_by_four(group.transform), opacity * group.opacity
    if not group.backface_visible and eye_in(world)[2] < 0:
        return
    plane = Plane(world, offset)
    if group.filtered and plane.flat:
        origin = plane.forward[:2, 2] / plane.forward[2, 2]
        offset = offset + np.ceil(origin - 0.5 - 1e-6) - origin
        plane = Plane(world, offset)
    clip = plane.cover(group.clip) if group.clip else EVERYTHING
    overlaps = len(group.primitives) > 1 or group.children
    fades = group.redirect == "auto" and group.opacity < 1 and overlaps
    if group.filtered or group.redirect == "always" or fades or group.mask or group.blend != "over":
        ground = None if group.redirect == "always" else canvas.seen().copy()
        layer = Canvas(ground=ground)
        if paint_content(layer, group, world, offset, 1.0, clip):
            canvas.depth = None
        picture = layer.picture
        if group.mask:
            mask = Canvas()
            paint_group(mask, group.mask, world, offset, 1.0, EVERYTHING)
            kept, unsure = mask.picture[..., 3:4], mask.picture[..., 4]
            shows = (picture[..., 3] > 0) | (picture[..., 4] > 0)
            picture = np.dstack((picture[..., :4] * kept, picture[..., 4] * (kept[..., 0] > 0) + unsure * shows))
        if group.filtered:
            picture = slide(picture, plane.scale)
            picture[:, : BORDER + 2, 4] += ground is not None and has_readers(group)  # nothing is behind it out there
        canvas.blend(picture * [*[opacity] * 4, opacity > 0], region, group.blend)
    else:
        paint_content(canvas, group, world, offset, opacity, both(region, clip))


def has_readers(group):
    drawn = [each for inner in group.walk() for each in (*inner.primitives, *inner.children)]
    return any(each.blend != "over" or getattr(each, "special", None) == "backdrop" for each in drawn)


def paint_content(canvas, group, world, offset, opacity, region):
    """Returns whether the group holds any entry that shows."""
    for item in (*group.primitives[: group.split], *group.children, *group.primitives[group.split :]):
        if hasattr(item, "children"):
            paint_group(canvas, item, world, offset, opacity, region)
        elif not item.hidden:
            canvas.draw(item, world, offset, opacity, region)
    return has_entries(group)


def has_entries(group):
    return group.visible and (
        any(not each.hidden for each in group.primitives) or any(map(has_entries, group.children))
    )


def paint(root):
    """The picture as uint8 RGBA, and which of its pixels are certain."""
    canvas = Canvas(BACKGROUND)
    paint_group(canvas, root, np.eye(4), np.zeros(2), 1.0, EVERYTHING)
    return np.round(canvas.picture[STAGE][..., :4] * 255).astype(np.uint8), canvas.picture[STAGE][..., 4] == 0
