from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from slt_teach._grading.record.database import opened

from ...conftest import homework
from ...support.classes import enrol
from ...support.marking import serving, settled
from .steps import NAMES

expect.set_options(timeout=30_000)


@pytest.fixture
def record(tmp_path):
    with opened(tmp_path) as record:
        enrol(record, homework("hw1"), [{"name": name} for name in NAMES])
        yield record


@pytest.fixture
def start(record, chromium):
    """Start a server, and open its page. No page may fail, break its policy, or ask elsewhere."""
    faults = []
    with ExitStack() as stack:

        def start(page=chromium):
            address, page.server = stack.enter_context(serving(record.out))
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
            page.on("request", lambda r: r.url.startswith(address) or faults.append(r.url))
            page.goto(address)
            settled(page)
            return page

        yield start
    assert faults == []
