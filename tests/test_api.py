from tests import api

ADVICE = "If you added to the API, run 'python -m tests.api'. What was released must not be removed or changed."


def test_no_public_name_or_signature_has_gone_or_come_unnoticed():
    kept, now = set(api.LIST.read_text("utf-8").splitlines()), set(api.listing().splitlines())
    assert (sorted(kept - now), sorted(now - kept)) == ([], []), ADVICE


def test_the_reference_is_current():
    assert api.REFERENCE.read_text("utf-8") == api.reference(), ADVICE
