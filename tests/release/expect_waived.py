"""A pytest plugin, copied into the unpacked release, that expects each waived test to fail."""

import json

import pytest


def pytest_collection_modifyitems(config, items):
    waived = json.loads((config.rootpath / "waived.json").read_text("utf-8"))
    for item in items:
        if item.nodeid in waived:
            # Strict, so that a waiver which is not needed cannot hide a later fault.
            item.add_marker(pytest.mark.xfail(reason=f"waived: {waived[item.nodeid]}", strict=True))
