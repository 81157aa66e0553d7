"""Plots of our own, and matplotlib's figures."""

from typing import TYPE_CHECKING

from renderlist.base.lazy import lazy_names

if not TYPE_CHECKING:
    __getattr__, __dir__ = lazy_names(
        __name__, figure=["FigureView"], plot=["Plot", "PlotPoint"], plot_series=["Series"]
    )
