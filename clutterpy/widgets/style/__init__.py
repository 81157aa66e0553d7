"""Style sheets: from text (`sheet`, `selectors`, `values`) through the `cascade` to actors (`styler`)."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(__name__, sheet=["StyleSheet"])
