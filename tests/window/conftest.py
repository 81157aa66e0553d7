import pytest

from tests.conftest import xvfb


@pytest.fixture(scope="package")
def desktop():
    """An X display for these tests alone, since they move its pointer and change its keyboard and resolution."""
    with xvfb("900x700") as name:
        yield name
