# Python, pip, pytest and Python's linters and formatters.
rules:
  - id: python-managed-environment
    kind: blocked
    personal: true
    match: externally-managed-environment
    says: Python's packages are managed by the system, so pip may not install
    remedy: Install Python packages into a virtual environment; the system's refuses `pip install`.
    examples: [{run: pip install rich, output: 'error: externally-managed-environment'}]
    counterexamples: [{run: pip install rich, output: 'ERROR: No matching distribution found for rich'}]

  - id: python-missing-module
    kind: blocked
    personal: true
    match: 'File "<(?:string|stdin)>"[\s\S]{0,2000}?^ModuleNotFoundError: No module named ''(?P<name>\w+)'
    says: The Python that agents run has no module `{name}`
    examples:
      - run: python3 -c "import yaml"
        output: "Traceback (most recent call last):\n  File \"<string>\", line 1, in <module>\nModuleNotFoundError: No module named 'yaml'"
    counterexamples:
      - run: python3 a.py
        output: "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\nModuleNotFoundError: No module named 'cart'"

  - id: pytest-missing-path
    kind: no-such-path
    match: 'file or directory not found: {path}'
    examples: [{run: pytest test/a.py, output: 'ERROR: file or directory not found: test/a.py', says: There is no `test/a.py`}]
    counterexamples: [{run: pytest a.py::b, output: 'ERROR: not found: a.py::b'}]

  - id: ruff
    kind: lint-rule
    match:
      - '\.pyi?:\d+:\d+: (?!F821|E999|E0602|E0001)(?P<name>(?-i:[A-Z]{1,5}\d{3,4})):? (?:\[\*\] )?(?P<message>.+)$'
      - '^(?!F821)(?P<name>(?-i:[A-Z]{1,5}\d{3,4})) (?:\[\*\] )?(?P<message>.+)\n\s*--> '
    says: The lint rule `{name}` keeps rejecting work
    detail: '{message}'
    remedies:
      E402 PLC0415: Keep imports at the top of the file
      B904: Raise with `from` inside an `except` block
      G004 W1203: Give logging calls `%s` arguments, not f-strings
    examples:
      - {run: ruff check, output: 'a.py:1:8: F401 [*] `os` imported but unused', says: The lint rule `F401` keeps rejecting work}
      - {run: ruff check, output: "E501 Line too long (120 > 100)\n --> a.py:3:101"}
    counterexamples: [{run: ruff check, output: 'a.py:1:8: F821 Undefined name `price`'}]

  - id: ruff-format
    kind: format
    match: '^(?-i:Would reformat: )|^unformatted: File would be reformatted'
    says: Ruff's format check keeps rejecting work
    name: Ruff
    remedy: &format Format the files that you change with {name} before you lint or commit.
    examples: [{run: ruff format --check, output: "Would reformat: a.py\n1 file would be reformatted"}]
    counterexamples: [{run: black --check ., output: would reformat a.py}]

  - id: black
    kind: format
    match: '^(?-i:would reformat )'
    says: Black's format check keeps rejecting work
    name: Black
    remedy: *format
    examples: [{run: black --check ., output: would reformat a.py}]
    counterexamples: [{run: black --check ., output: 'error: cannot format a.py: Cannot parse'}]
