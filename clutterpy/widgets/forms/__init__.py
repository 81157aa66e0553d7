"""Forms, and the fields that open a picker."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if TYPE_CHECKING:
    from .calendar import Calendar
    from .color_field import ColorField
    from .date_field import DateField
    from .form import Form
else:
    __getattr__, __dir__ = lazy_names(
        __name__, calendar=["Calendar"], color_field=["ColorField"], date_field=["DateField"], form=["Form"]
    )

__all__ = ["Calendar", "ColorField", "DateField", "Form"]
