import json

import clutterpy as cp


def load(*objects, **options):
    return cp.Script(json.dumps(objects), name="ui.json", **options)


def define(type, id=None, *children, **members):
    """Keywords stand for members: `_` for `-`, and `__` for `::`."""
    members = {name.replace("__", "::").replace("_", "-"): value for name, value in members.items()}
    members |= {"children": list(children)} if children else {}
    return {"type": f"Clutter{type}", **({} if id is None else {"id": id}), **members}
