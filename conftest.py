"""Keeps the notebooks that an instructor adds out of the tests. See also tests/conftest.py."""

from tests.support import shipped


def pytest_ignore_collect(collection_path):
    """Pytest does not ask this about a file that the command names, so that one still runs."""
    if collection_path.suffix == ".ipynb" and collection_path not in shipped.ALL:
        return True
    return None
