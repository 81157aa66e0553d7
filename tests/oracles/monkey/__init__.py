"""A seeded monkey that uses widgets, styles, input, effects and clocks together, through the public API.

A run is a list of Python lines. `generator` writes them, a `World` runs them, `judges` looks for a fault, and `shrink`
cuts a failing run down. Run `python -m tests.oracles.monkey --help`.

To add                   Edit
an actor or a widget     `actors.py`: a maker, with any data in `contents.py`; and in `state.py` what input changes
a property               `properties.py`: a row in one of the tables
a method of a widget     `uses.py`
an action                `actions.py`: a function under `@action`, and a `@command` in `world.py` if its line needs one
a style sheet or a text  `samples.py`

Any addition changes the lines of every seed. So keep a run that found a fault in `cases/`, where the tests replay it.
"""
