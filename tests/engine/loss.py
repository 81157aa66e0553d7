"""Stands in for a reset of the GPU, which llvmpipe never has."""

from contextlib import contextmanager
from types import SimpleNamespace
from unittest.mock import patch

from renderlist.gl import Context, api


@contextmanager
def lose_context(after=0):
    """Once `after` GL calls have passed, each fails as in a lost context, until that is replaced.

    Gives an object with the number of `calls` before that, and of `replacements`.
    """
    loss, get_error, replace = SimpleNamespace(calls=0, replacements=0), api._bound("glGetError"), Context._replace

    def failing(code, *_):
        if loss.replacements:
            return code
        loss.calls += 1
        return api.GL.GL_CONTEXT_LOST if loss.calls > after else code

    def replacing(context):
        loss.replacements += 1
        replace(context)

    get_error.errcheck = failing
    try:
        with patch.object(Context, "_replace", replacing):
            yield loss
    finally:
        del get_error.errcheck
