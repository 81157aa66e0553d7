"""A generated town with traffic, for the demos of cameras."""

import random

from _movable import Movable

import clutterpy as cp

BLOCK, ROAD = 200, 48
ROOFS = ["#e8836b", "#f2c078", "#7fb7be", "#b8a1d9", "#f4f1de", "#d66a7a"]
CARS = ["#ffd23f", "#ff5d5d", "#4dd4ff", "#ffffff", "#8ce99a"]


def town(stage: cp.Stage, columns: int, rows: int) -> tuple[cp.Actor, list[cp.Actor]]:
    """The town and its cars. Houses can be dragged, and what a map leaves out is in the layer "detail"."""
    dice = random.Random(4)
    root = cp.Actor(width=columns * BLOCK + ROAD, height=rows * BLOCK + ROAD, background_color="#3d4356")
    corners = [(ROAD + column * BLOCK, ROAD + row * BLOCK) for row in range(rows) for column in range(columns)]
    side = BLOCK - ROAD
    for x, y in corners:
        root.add_child(cp.Actor(x=x, y=y, width=side, height=side, corner_radius=12, background_color="#8fc07f"))
        for along in range(8, side, 40):
            for left, top, width, height in ((x + along, y - 25, 18, 2), (x - 25, y + along, 2, 18)):
                dash = cp.Actor(x=left, y=top, width=width, height=height, background_color="#aab", layers="detail")
                root.add_child(dash)
    for x, y in corners:
        for left, top in ((14, 14), (82, 14), (14, 82), (82, 82)):
            root.add_child((house if dice.random() < 0.7 else tree)(dice, x + left, y + top))

    cars = [
        cp.Actor(width=26, height=13, corner_radius=5, pivot=(0.5, 0.5), background_color=CARS[index % len(CARS)])
        for index in range(len(corners))
    ]
    for car in cars:
        car.add_child(cp.Actor(x=15, y=2, width=5, height=9, background_color="#223", layers="detail"))
        root.add_child(car)

    def drive(seconds: float = 0) -> None:
        for index, (car, (x, y)) in enumerate(zip(cars, corners, strict=True)):
            leg, along = divmod(stage.time * 0.3 + index * 1.37, 1)
            far, way = side + 24, along * (side + 24)
            left, top = ((way, 0), (far, way), (far - way, far), (0, far - way))[int(leg) % 4]
            car.x, car.y, car.rotation_z = x - 25 + left, y - 18.5 + top, 90 * leg

    drive()
    stage.call_each_frame(drive)
    return root, cars


def house(dice: random.Random, x: float, y: float) -> cp.Actor:
    width, height = dice.randint(42, 56), dice.randint(42, 56)
    shade = cp.Actor(y=height // 2, width=width, height=height - height // 2, background_color="#0002", layers="detail")
    roof = dice.choice(ROOFS)
    return Movable("House", x=x, y=y, width=width, height=height, background_color=roof, children=[shade])


def tree(dice: random.Random, x: float, y: float) -> cp.Actor:
    size = dice.randint(34, 52)
    return cp.Actor(x=x + 4, y=y + 4, width=size, height=size, corner_radius=size / 2, background_color="#4c9566")
