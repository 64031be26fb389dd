name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 1 * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  # The README's command, with the versions of constraints.txt.
  tested-versions:
    if: github.event_name != 'schedule'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --constraint constraints.txt playwright
      - run: python -m playwright install --with-deps chromium
      - run: python start.py test

  colab-and-exhaustive:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: python -m pip install --constraint constraints.txt playwright
      - run: python -m playwright install --with-deps chromium
      - run: python start.py test tests/hosts --colab=all -n 0
      - run: python start.py test tests/figures tests/teach/test_site.py tests/course/test_slides.py --exhaustive

  lint:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint constraints.txt --editable ".[test,lint]"
      - run: ruff check . && ruff format --check . && mypy
      - run: npx --yes @biomejs/biome@2.6.11 lint --error-on-warnings

  newest-versions:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
          check-latest: true
      - run: python -m pip install --editable ".[test]"
      - run: python -m playwright install --with-deps chromium
      - run: python -m pytest
