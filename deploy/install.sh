#!/bin/sh
# Installs this checkout into the Python on PATH, at the pinned versions and without PyTorch,
# which the default model does not need. Arguments name extras: deploy/install.sh postgres
set -eu
cd "$(dirname "$0")/.."

requirements=$(mktemp)
trap 'rm -f "$requirements"' EXIT
python - "$@" >"$requirements" <<'PYTHON'
import sys
import tomllib

with open("pyproject.toml", "rb") as file:
    project = tomllib.load(file)["project"]
extras = [need for name in sys.argv[1:] for need in project["optional-dependencies"][name]]
needs = [*project["dependencies"], *extras]
print(*(need for need in needs if not need.startswith("sentence-transformers")), sep="\n")
PYTHON

python -m pip install --quiet --constraint constraints.txt --requirement "$requirements"
python -m pip install --quiet --no-deps .
