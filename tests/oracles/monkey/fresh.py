"""Builds a world afresh from the final values of one that is at rest."""

import clutterpy as cp
from clutterpy import widgets

from .failure import allowing_refusals
from .state import copy_state
from .world import SETTLING_SECONDS, holder_of_children


def depends_on_history(world):
    """Whether a clone, a mask or a constraint sees into a tree that is off stage, where styles and transitions wait."""
    living = [actor for actor in world.actors.values() if not actor.is_destroyed]
    followers = [each for actor in living for each in (*actor.constraints, actor)]
    sources = [each.source for each in followers if isinstance(each, cp.Constraint | cp.Clone)]
    for source in sources + [actor.mask for actor in living if isinstance(actor.mask, cp.Actor)]:
        if source and not source.is_destroyed and not source.stage:
            root = source
            while root.parent:
                root = root.parent
            if any(isinstance(actor, widgets.Widget) or actor.transitions for actor in root.walk()):
                return True
    return False


def rebuild(subject, fresh):
    """Make the empty world `fresh` like `subject`, and draw it. False if the values are refused in this order."""
    with allowing_refusals():
        _copy_values(subject, fresh)
        _copy_tree(subject, fresh)
        # The second round sets the scroll offsets, whose range is known only after a layout.
        for _ in range(2):
            _copy_state(subject, fresh)
            fresh.tick(SETTLING_SECONDS)
            fresh.frame()
        fresh.rewind()
        return True
    return False


def _copy_values(subject, fresh):
    for name, source in subject.constructors.items():
        fresh.new(name, source)
    fresh.write(subject.texture_shift)
    destroyed = {name for name, actor in subject.actors.items() if actor.is_destroyed}
    for name, values in subject.values.items():
        for key, source in () if name in destroyed else values.items():
            # The fresh world's layouts go straight to their result.
            fresh.put(name, key, "0" if key == "easing_duration" else source)
    for stage, index in subject.sheets:
        fresh.sheet(stage, index)


def _copy_tree(subject, fresh):
    actors = subject.actors
    names = {id(actor): name for name, actor in actors.items()}
    for name in [*actors, "s0", "s1"]:
        if not subject.names[name].is_destroyed:
            for index, child in enumerate(holder_of_children(subject.names[name]).children):
                if id(child) in names:
                    parent = holder_of_children(fresh.names[name])
                    parent.insert_child(min(index, len(parent.children)), fresh.names[names[id(child)]])
    for name, actor in actors.items():
        if actor.is_destroyed:
            fresh.names[name].destroy()


def _copy_state(subject, fresh):
    for name, actor in subject.actors.items():
        if not actor.is_destroyed:
            copy_state(actor, fresh.names[name])
    for stage in fresh.stages:
        stage.key_focus = None  # a new page takes it, and so does a field with an error
