"""The type of the items or options that a widget shows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, TypeVar

if TYPE_CHECKING:
    from typing_extensions import TypeVar as DefaultedTypeVar

    #: With the default, a bare `ListView` is still a complete annotation.
    ItemT = DefaultedTypeVar("ItemT", bound=Any, default=Any)
else:
    ItemT = TypeVar("ItemT")
Item_co = TypeVar("Item_co", covariant=True)


class Items(Protocol[Item_co]):
    """All that a view asks of its sequence. An array will do."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> Item_co: ...
