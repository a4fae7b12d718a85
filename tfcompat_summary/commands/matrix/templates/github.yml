name: TensorFlow versions

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: TensorFlow ${{ matrix.tensorflow }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        tensorflow: $releases
    steps:
      - uses: actions/checkout@v7
      # This Python builds the project. Each TensorFlow's own Python is fetched for it.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - name: Install tfcompat_summary
        run: |
          python -m pip install $package
      - name: Test
        run: |
          tfcompat-summary matrix --run --tf ${{ matrix.tensorflow }} --logs .matrix-logs $arguments
      - name: Show the whole log
        if: ${{ !cancelled() }}
        run: cat .matrix-logs/*.log
