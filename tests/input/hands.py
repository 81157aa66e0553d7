import clutterpy as cp


def box(parent, id, x=0, y=0, width=50, height=50, **properties):
    actor = cp.Actor(id=id, x=x, y=y, width=width, height=height, **{"reactive": True, **properties})
    parent.add_child(actor)
    return actor


def listen(log, names, *sources):
    """Logs "id signal" for each emission. An action goes by its actor's id."""
    for source in sources:
        label = getattr(source, "actor", source).id or "stage"
        for name in names.split():
            getattr(source, name).connect(lambda *_, line=f"{label} {name}": log.append(line))
    return log


def taken(log):
    lines, log[:] = list(log), []
    return lines


def move(stage, x, y):
    stage.dispatch(cp.MotionEvent(x, y))


def press(stage, x, y, button="left"):
    stage.dispatch(cp.PressEvent(x, y, button))


def release(stage, x, y, button="left"):
    stage.dispatch(cp.ReleaseEvent(x, y, button))


def click(stage, x, y, button="left"):
    press(stage, x, y, button)
    release(stage, x, y, button)


def stroke(stage, start, end, seconds=0.1, steps=10, let_go=True):
    press(stage, *start)
    for step in range(1, steps + 1):
        stage.advance(seconds / steps)
        move(stage, *(a + (b - a) * step / steps for a, b in zip(start, end, strict=True)))
    if let_go:
        release(stage, *end)


def key(stage, name, modifiers=""):
    stopped = stage.dispatch(cp.KeyPressEvent(name, modifiers=modifiers))
    stage.dispatch(cp.KeyReleaseEvent(name, modifiers=modifiers))
    return stopped
