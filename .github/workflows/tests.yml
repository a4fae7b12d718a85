name: Tests

on:
  push:
  pull_request:
  workflow_dispatch:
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
          - py311-tf2.15
          - py313-environments
          - py315-coverage
          - py311-notf
          - py36-notf
          - py311-trainers
          - py311-frameworks
          - py37-tf1.15
          - py37-tf2.2
          - py313-tf2.22-notb
          - py312-tf2.16
          - py39-tf2.8
          - py38-tf2.4
          - py37-tf2.1
          - py36-tf2.0
          - ship
          - py36-tf1.12
          - py36-tf1.4
          - releases
          - py314-stdlib
          - py313-s3
          - py39-broken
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

  all-releases:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - uses: mamba-org/setup-micromamba@v3
      - run: python scripts/check.py releases -- all
        shell: bash -el {0}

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
