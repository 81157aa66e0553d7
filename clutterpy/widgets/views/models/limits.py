"""How many items a view takes. It imports little, since a dropdown needs it for its first frame."""

from collections.abc import Mapping, Sequence
from typing import Any

from renderlist import InvalidValueError

MAX_ITEMS = 1_000_000_000
#: The most items that are selected, sorted or searched at once.
MAX_VISITED = 10_000_000


def sequence(value: Any, name: str) -> Sequence[Any]:
    if isinstance(value, str | Mapping) or not (hasattr(value, "__len__") and hasattr(value, "__getitem__")):
        raise InvalidValueError(f"{name} must be a sequence, such as a list, not {type(value).__name__!r}")
    if len(value) > MAX_ITEMS:
        raise InvalidValueError(f"{name} holds {len(value):,} items; the limit is {MAX_ITEMS:,}")
    return value  # type: ignore[no-any-return]


def check_count(count: int, verb: str) -> None:
    if count > MAX_VISITED:
        raise InvalidValueError(f"cannot {verb} {count:,} items; the limit is {MAX_VISITED:,}")
