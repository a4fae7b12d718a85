name: TensorFlow versions

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.name }}
    runs-on: ubuntu-latest
    # setup-python no longer has 3.6 or 3.7 for these runners; the official images do.
    container: python:${{ matrix.python }}
    strategy:
      fail-fast: false
      matrix:
        include:
$cells
    steps:
      - uses: actions/checkout@v7
      - run: python -m pip install --upgrade pip
      - run: python -m pip install . pytest ${{ matrix.requirements }}
      # If the project itself requires "tensorflow", drop the "-cpu" above, or pip adds the newest.
      - run: $check
      - run: python -m pytest
