import pytest

from ..support.small_site import SmallSite
from ..support.term import Term


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


@pytest.fixture
def small_site(tmp_path, monkeypatch, capsys):
    return SmallSite(tmp_path, monkeypatch, capsys)
