name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  cell:
    name: ${{ matrix.cell }}
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        cell:
          - py313-tf2.22
          - py311-frameworks
          - py311-trainers
          - py313-tf2.22-notb
          - py312-tf2.16
          - py311-tf2.15
          - py39-tf2.8
          - py38-tf2.4
          - py37-tf2.2
          - py37-tf2.1
          - py36-tf2.0
          - py37-tf1.15
          - py36-tf1.12
          - py36-tf1.4
          - py313-environments
          - releases
          - ship
          - py313-s3
          - py39-broken
          - py314-notf
          - py36-notf
          - py36-stdlib
          - lint
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # setup-python no longer has 3.6 or 3.7 for these runners, so they come from conda-forge.
      - uses: mamba-org/setup-micromamba@v3
      - run: python scripts/check.py ${{ matrix.cell }}
        shell: bash -el {0}

  nightly:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python scripts/check.py py313-nightly

  no-tensorflow:
    name: ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python scripts/check.py
