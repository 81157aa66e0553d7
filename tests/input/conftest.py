import pytest

import clutterpy as cp


@pytest.fixture(autouse=True)
def errors():
    """What handlers raised. A test that expects some takes them out."""
    with cp.collect_errors() as errors:
        yield errors
    if errors:
        raise errors[0]
