import pytest

pytest.register_assert_rewrite("harness")

from harness import BUILD, PROGRAM, tiny  # noqa: E402


def pytest_sessionstart():
    if not PROGRAM.exists():
        pytest.exit(f"there is no build in {BUILD}: run scripts/test, or set CLDYNO_TEST_BUILD", 2)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """So that tests can name files as a user would."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def everything():
    """One healthy run of every benchmark, for the tests that only read it."""
    return tiny("all")
