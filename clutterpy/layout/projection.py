"""Where an actor's own space lies on the stage, after layout, transforms and perspective."""

from __future__ import annotations

from renderlist import Matrix
from renderlist.scene.anchors import eye_distance

from ..core.node import Node
from ..core.transform import pose, seen_from
from . import engine


def stage_matrix(node: Node) -> Matrix:
    """From an actor's space to the stage's homogeneous x, y and w."""
    matrix = Matrix()
    eyes: list[tuple[tuple[float, float], float, Matrix]] = []
    for each in node.lineage():
        values = each.current()
        distance = "perspective" in values and each.owner.perspective
        box = engine.allocation(each) if distance or "pivot" in values else (*engine.position(each), 0.0, 0.0)
        own = pose(values, *box)
        matrix = own @ matrix
        if distance:
            eyes.append((own.apply(box[2] / 2, box[3] / 2)[:2], distance, matrix))
            matrix = Matrix()
    if node.host is None:
        matrix = Matrix(zz=0.0, tz=1.0) @ matrix
    else:
        width, height = node.host.stage.width, node.host.stage.height
        inverse = -1 / eye_distance(height)
        matrix = Matrix(xz=width / 2 * inverse, yz=height / 2 * inverse, zz=inverse, tz=1.0) @ matrix
    for foot, distance, inner in eyes[::-1]:
        matrix = seen_from(matrix, *foot, distance) @ inner
    return matrix
