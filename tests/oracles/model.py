"""Seeded random scenes as plain data, the edits to them, and their recording into a render list."""

import random
from dataclasses import dataclass, field

import numpy as np

import renderlist as rl

WIDTH, HEIGHT = 160, 120
BACKGROUND = (30, 40, 50, 255)
SHEAR = "vec3 vertex(vec3 p) { return p + vec3(0.25 * p.y, 0.0, 0.0); }"
SWAP = "vec4 fragment(vec4 color, vec2 uv) { return color.bgra; }"


SETTINGS = ("transform", "opacity", "visible", "clip", "redirect", "filtered")
COMPOSITING = ("blend", "mask", "perspective", "backface_visible")
BLENDS = tuple(each.value for each in rl.Blend if each != "over")


def quadrants(colors, side):
    return np.array(colors, np.uint8).reshape(2, 2, 4).repeat(side // 2, 0).repeat(side // 2, 1)


OPAQUE = [(255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (250, 250, 0, 255)]
MIXED = [(0, 200, 200, 255), (200, 0, 200, 128), (9, 9, 9, 0), (255, 255, 255, 255)]
PICTURES = [quadrants(OPAQUE, 16), quadrants(MIXED, 32), quadrants(OPAQUE[::-1], 300), quadrants(MIXED[::-1], 16)]


@dataclass(frozen=True)
class Slide(rl.Filter):
    """Moves the picture 2 pixels right and rotates its channels, unless it is drawn small."""

    @property
    def outset(self):
        return 4.0

    def apply(self, context, source):
        program = """uniform float step;
            vec4 fragment(vec2 uv) {
                float x = gl_FragCoord.x - step;
                return x < 0.0 ? vec4(0.0) : texelFetch(source0, ivec2(x, gl_FragCoord.y), 0).gbra;
            }"""
        return context.run(program, source, uniforms={"step": 2.0 * (context.scale >= 0.5)})


@dataclass
class Shape:
    """A box with a radius, or a polygon."""

    box: tuple = None
    radius: float = 0
    points: list = None
    even_odd: bool = False

    def path(self):
        return rl.Path(fill_rule="even-odd" if self.even_odd else "non-zero").polygon(self.points)

    def clip(self):
        return rl.Clip.path(self.path()) if self.points else rl.Clip.rectangle(*self.box, self.radius)


@dataclass
class Primitive:
    kind: str
    shape: Shape
    color: tuple
    picture: int | None = None
    modelview: rl.Matrix = field(default_factory=rl.Matrix)
    clips: list = field(default_factory=list)
    blend: str = "over"
    special: str | None = None  # "vertex", "fragment", "depth" or "backdrop"
    border: float = 0
    hidden: bool = False


@dataclass(eq=False)
class Group:
    transform: rl.Matrix = field(default_factory=rl.Matrix)
    opacity: float = 1.0
    visible: bool = True
    clip: Shape | None = None
    redirect: str = "never"
    filtered: bool = False
    primitives: list = field(default_factory=list)
    split: int = 0
    children: list = field(default_factory=list)
    blend: str = "over"
    mask: "Group | None" = None
    perspective: tuple | None = None
    backface_visible: bool = True

    def walk(self):
        yield self
        for child in (*self.children, *filter(None, [self.mask])):
            yield from child.walk()


class Dice(random.Random):
    """`exotic` is how often anything but plain, upright rectangles turns up."""

    settings = SETTINGS

    def __init__(self, seed, exotic, scrollable=False):
        super().__init__(seed)
        self.exotic = exotic
        # Barriers and perspective each rule out scrolling by copying.
        self.specials = ("fragment",) if scrollable else ("fragment", "depth", "depth", "backdrop", "vertex")
        self.spatial = not scrollable

    def rare(self, weight=1.0):
        return self.random() < self.exotic * weight

    def coordinate(self, low, high):
        return self.randint(low, high) + self.choice((0, 0, 0, 0.5, 0.3))

    def shape(self, polygon=False, reach=60):
        x, y = self.coordinate(-20, 60), self.coordinate(-20, 40)
        if polygon:
            points = [(x + self.uniform(0, reach), y + self.uniform(0, reach)) for _ in range(self.randint(3, 6))]
            return Shape(points=points, even_odd=self.random() < 0.5)
        reach = 170 if self.random() < 0.1 else reach
        return Shape((x, y, self.coordinate(8, reach), self.coordinate(8, reach)), self.randint(1, 20) * self.rare())

    def clip(self):
        return self.shape(self.rare(0.7), 130)

    def matrix(self):
        matrix = rl.Matrix.translation(self.coordinate(-20, 60), self.coordinate(-15, 45))
        if self.rare():
            matrix @= rl.Matrix.rotation(self.choice((90, 180, self.uniform(-50, 50), self.uniform(-50, 50))))
        if self.rare(0.6):
            matrix @= rl.Matrix.scaling(self.choice((0.75, 1.1, 1.5, -1)), self.choice((0.8, 1, 1.25)))
        if self.rare(0.3) and self.spatial:
            matrix @= rl.Matrix.rotation(self.uniform(-35, 35), self.choice("xy"))
        if self.rare(0.2) and self.spatial:
            matrix @= rl.Matrix.translation(0, 0, self.uniform(-30, 10))
        return matrix

    def color(self):
        return (*(self.randrange(256) for _ in range(3)), self.choice((255, 255, 128)))

    def primitive(self):
        kind = self.choice(("polygon", "path", "mesh", "many")) if self.rare() else "rectangle"
        primitive = Primitive(kind, self.shape(kind in ("polygon", "path", "mesh")), self.color())
        if kind in ("polygon", "mesh"):
            primitive.shape.even_odd = False
        if kind == "mesh":
            del primitive.shape.points[3:]
        if self.random() < 0.4:
            primitive.picture = self.randrange(len(PICTURES))
        if self.rare(0.6):
            primitive.modelview = self.matrix()
        while self.rare(0.6):
            primitive.clips.append((self.clip(), self.choice((rl.Matrix(), self.matrix()))))
        if self.rare(0.3):
            primitive.blend = self.choice(("add", "screen", "multiply"))
        elif self.rare(0.7):
            primitive.special = self.choice(self.specials)
            if primitive.special == "depth":
                primitive.modelview = rl.Matrix.translation(0, 0, self.uniform(-20, 5))
            if primitive.special == "backdrop":
                primitive.picture, primitive.kind, primitive.shape = None, "rectangle", self.shape()
            if primitive.special == "vertex" and kind == "many":
                primitive.kind = "rectangle"
        elif kind == "rectangle" and self.rare(0.3):
            primitive.border = 3
        return primitive

    def repaint(self, group):
        group.primitives = [self.primitive() for _ in range(self.choice((0, 1, 1, 1, 2, 4)))]
        group.split = self.randint(0, len(group.primitives))

    def group(self, depth):
        group = Group(self.matrix())
        self.repaint(group)
        for name, chance in (("opacity", 0.15), ("clip", 0.2), ("redirect", 0.4), ("filtered", 0.2)):
            if self.random() < chance:
                self.change(group, name)
        if depth:
            # Enough children, now and then, to make an anchor.
            count = 36 if depth == 1 and self.random() < 0.1 else self.randint(0, 3)
            group.children = [self.group(depth - 1) for _ in range(count)]
        return group

    def change(self, group, name):
        value = {
            "transform": self.matrix,
            "opacity": lambda: self.choice((1.0, 1.0, 0.5, 0.8, 0.0)),
            "visible": lambda: self.random() < 0.7,
            "clip": lambda: self.clip() if self.random() < 0.7 else None,
            "redirect": lambda: "always" if self.rare() else self.choice(("never", "auto")),
            "filtered": self.rare,
        }[name]()
        setattr(group, name, value)


class CompositingDice(Dice):
    """Also blends groups in every mode, masks them, gives them eyes of their own, and turns them over."""

    settings = (*SETTINGS, *COMPOSITING, "opacity", "mask")

    def __init__(self, seed, exotic, scrollable=False, blends=BLENDS):
        super().__init__(seed, exotic, scrollable)
        self.blends, self.masks_open = blends, 0

    def matrix(self):
        matrix = super().matrix()
        if self.spatial and self.random() < 0.1:
            turn = rl.Matrix.rotation(self.choice((180, 180, 160, 25)), self.choice("xy"))
            matrix @= rl.Matrix.translation(20, 20) @ turn @ rl.Matrix.translation(-20, -20)
        return matrix

    def primitive(self):
        primitive = super().primitive()
        if primitive.special is None and self.random() < 0.15:
            primitive.blend = self.choice(self.blends)
        return primitive

    def group(self, depth):
        group = super().group(depth)
        for name in COMPOSITING:
            if self.random() < 0.2:
                self.change(group, name)
        return group

    def mask(self):
        if self.masks_open > 1 or self.random() < 0.2:
            return None
        self.masks_open += 1
        mask = self.group(self.randint(0, 1))
        self.masks_open -= 1
        mask.transform = rl.Matrix.translation(self.coordinate(-9, 9), 0) @ rl.Matrix.scaling(self.choice((1, 2)))
        return mask

    def change(self, group, name):
        value = {
            "blend": lambda: self.choice(("over", self.choice(self.blends), self.choice(self.blends))),
            "mask": self.mask,
            "perspective": lambda: self.choice((None, (self.randint(0, 60), 20, self.choice((150, 400, 2000))))),
            "backface_visible": lambda: self.random() < 0.3,
            "redirect": lambda: self.choice(("never", "auto", "auto", "auto", "always")),
        }.get(name)
        if value is None:
            super().change(group, name)
        else:
            setattr(group, name, value())


class Live:
    """A model, and a render list that is kept in step with it."""

    def __init__(self, root):
        self.root = root
        self.list = rl.RenderList(WIDTH, HEIGHT)
        self.painter = rl.Painter(self.list)
        self.textures = [rl.Texture(picture) for picture in PICTURES]
        self.markers = {}
        self.build(root, self.list.root, None)

    @classmethod
    def random(cls, dice):
        return cls(Group(children=[dice.group(2) for _ in range(5)]))

    def build(self, group, under, index):
        self.fill(group, under.add_child(group, index))

    def fill(self, group, marker):
        self.markers[group] = marker
        self.record(group)
        for child in group.children:
            self.build(child, marker, None)
        self.configure(group, *SETTINGS, *COMPOSITING)

    def configure(self, group, *names):
        marker = self.markers[group]
        for name in names:
            if name == "clip":
                marker.clip = group.clip and group.clip.clip()
            elif name == "filtered":
                marker.filters = [Slide()] * group.filtered
            elif name == "mask" and group.mask:
                self.fill(group.mask, marker.add_mask(group.mask))
            elif name == "mask":
                if marker.mask:
                    marker.mask.remove()
            else:
                setattr(marker, name, getattr(group, name))

    def record(self, group):
        painter = self.painter
        with painter.marker(self.markers[group]) as marker:
            for index, primitive in enumerate(group.primitives):
                if index == group.split:
                    painter.paint_children()
                with painter.saved():
                    self.paint(primitive)
        for index, primitive in enumerate(group.primitives):
            if primitive.hidden:
                marker.entries[index].visible = False

    def paint(self, primitive):
        painter, shape = self.painter, primitive.shape
        for clip, painter.modelview in primitive.clips:
            painter.push_clip(clip.clip())
        if painter.modelview != primitive.modelview:  # setting one makes a node, which rules out the short ways to move
            painter.modelview = primitive.modelview
        painter.depth_test = primitive.special == "depth"
        painter.source = rl.Material(
            primitive.color,
            [] if primitive.picture is None else [self.textures[primitive.picture]],
            blend=primitive.blend,
            vertex_program=SHEAR if primitive.special == "vertex" else None,
            fragment_program=SWAP if primitive.special == "fragment" else None,
            backdrop=[Slide()] * (primitive.special == "backdrop"),
        )
        if primitive.kind == "rectangle":
            painter.rectangle(*shape.box, corner_radius=shape.radius, border=primitive.border)
        elif primitive.kind == "many":
            painter.rectangles([shape.box], corner_radius=shape.radius)
        elif primitive.kind == "polygon":
            painter.polygon(shape.points)
        elif primitive.kind == "path":
            painter.fill(shape.path())
        else:
            painter.vertex_buffer(rl.VertexBuffer(shape.points))

    def edit(self, dice, among=None):
        parents = {child: group for group in self.root.walk() for child in group.children}
        masks = [group.mask for group in self.root.walk() if group.mask]
        group = dice.choice(among or [*parents, *masks] or [self.root])
        if not among and dice.random() < 0.3:
            group = max(self.root.walk(), key=lambda each: len(each.children))
        marker, action = (
            self.markers[group],
            dice.choice(("slide",) * 3 + ("set",) * 4 + ("paint", "add", "remove", "move", "entry")),
        )
        if action == "slide":
            group.transform = rl.Matrix.translation(dice.randint(-6, 6), dice.randint(-6, 6)) @ group.transform
            self.configure(group, "transform")
        elif action == "set" and group is not self.root:
            dice.change(group, name := dice.choice(dice.settings))
            self.configure(group, name)
        elif action == "paint":
            dice.repaint(group)
            self.record(group)
        elif action == "entry" and group.primitives:
            index = dice.randrange(len(group.primitives))
            primitive, entry = group.primitives[index], marker.entries[index]
            primitive.color = entry.color = dice.color()
            primitive.hidden = dice.random() < 0.5
            entry.visible = not primitive.hidden
        elif action == "remove" and group in parents:
            parents[group].children.remove(group)
            marker.remove()
        elif action == "move" and group in parents:
            inside = set(group.walk())
            parent = dice.choice([each for each in self.root.walk() if each not in inside])
            parents[group].children.remove(group)
            parent.children.insert(index := dice.randint(0, len(parent.children)), group)
            marker.move(self.markers[parent], index)
        else:
            group.children.insert(
                index := dice.randint(0, len(group.children)), child := dice.group(dice.randint(0, 1))
            )
            self.build(child, marker, index)
