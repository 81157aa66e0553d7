"""Makes small Lottie animations."""


def still(value):
    return {"a": 0, "k": value}


def moving(start, end, frames=20):
    linear = {"i": {"x": [0.5], "y": [0.5]}, "o": {"x": [0.5], "y": [0.5]}}
    return {"a": 1, "k": [{"t": 0, "s": start, **linear}, {"t": frames, "s": end}]}


def layer(*shapes, position=None, **members):
    transform = {"o": still(100), "r": still(0), "p": position or still([0, 0]), "a": still([0, 0])}
    return {"ty": 4, "ip": 0, "op": 20, "st": 0, "ks": transform, "shapes": [*shapes], **members}


def animation(*layers, **members):
    return {"v": "5.7.0", "fr": 10, "ip": 0, "op": 20, "w": 50, "h": 20, "layers": [*layers], **members}


def fill(*color, opacity=100):
    return {"ty": "fl", "c": still([*color, 1]), "o": still(opacity)}


SQUARE = {"ty": "rc", "p": still([5, 5]), "s": still([10, 10]), "r": still(0)}
DISC = {"ty": "el", "p": still([10, 10]), "s": still([16, 16])}
#: A red square goes right by two units in each of twenty frames, which take two seconds.
SLIDING = animation(layer(SQUARE, fill(1, 0, 0), position=moving([0, 0], [40, 0])))
