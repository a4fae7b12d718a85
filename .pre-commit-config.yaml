# `pre-commit install` runs these before each commit. The lint cell of tox.ini runs them in CI.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: ruff check --fix
        language: python
        additional_dependencies: [ruff]
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: ruff format
        language: python
        additional_dependencies: [ruff]
        types: [python]
      - id: mypy
        name: mypy
        entry: mypy
        language: python
        additional_dependencies: [mypy, numpy, packaging]
        files: ^tfcompat_summary/
        pass_filenames: false
