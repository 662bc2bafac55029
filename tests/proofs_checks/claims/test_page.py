from tests.proofs_checks.claims.page import PAGE, page


def test_the_page_has_not_drifted():
    assert PAGE.read_text("utf-8") == page(), "Run: python -m tests.proofs_checks.claims.page"
