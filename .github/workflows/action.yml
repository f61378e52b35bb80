name: Action
on: [push, pull_request]
permissions:
  contents: read
jobs:
  example:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - name: Run the example's tests, one of which fails on purpose
        working-directory: docs/examples/cart
        run: pip install pytest && ! pytest --junitxml=junit.xml
      - id: paredown
        uses: ./
        with:
          junit: junit.xml
          working-directory: docs/examples/cart
          options: --baseline none
      - run: test -s "$RESULTS/1/report.md"
        env:
          RESULTS: ${{ steps.paredown.outputs.results }}
