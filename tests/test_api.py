import inspect
import pydoc
import re

import clutterpy as cp
from tests import api, reference

ADVICE = "If you added to the API, run 'python -m tests.api'. What was released must not be removed or changed."


def test_no_public_name_or_signature_has_gone_or_come_unnoticed():
    kept, now = set(api.LIST.read_text("utf-8").splitlines()), set(api.listing().splitlines())
    assert (sorted(kept - now), sorted(now - kept)) == ([], []), ADVICE


def test_every_public_name_is_described():
    assert reference.missing() == []


def test_help_shows_what_the_reference_says():
    unseen = []
    for _, name, thing, members in reference.entries():
        if inspect.isclass(thing):
            shown = reference.one_line(re.sub(r"(?m)^ \|", "", pydoc.plaintext.document(thing)))
            unseen += [f"{name}.{each.name}" for each in members if reference.one_line(each.doc) not in shown]
    assert not unseen, f"run 'python -m tests.reference', or add @describe_attributes: {' '.join(unseen)}"


def test_help_gives_a_propertys_type_and_default():
    assert "[float, default 1.0]" in pydoc.plaintext.document(cp.Actor.opacity)
    assert "[signal(PressEvent)]" in pydoc.plaintext.document(cp.Actor.pressed)


def test_a_programs_property_keeps_its_own_description():
    class Gauge(cp.Actor):
        level = cp.Property(lambda value, name: value, 0, doc="How full it is.")

    assert Gauge.level.__doc__ == "How full it is."
    assert cp.Property.__doc__.startswith("Declares a property")
