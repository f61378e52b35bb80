name: Platforms

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.system }}, Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
        python: ["3.11", "3.x"]
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . hypothesis pytest pytest-asyncio
      - run: python -m pytest tests/test_portability.py tests/search tests/engine
      - name: Fork, git and links
        if: runner.os == 'macOS'
        run: >-
          python -m pytest tests/runners/test_warm_worker.py tests/jobs/test_baseline.py
          tests/sandbox/test_copy.py tests/sandbox/test_git.py
