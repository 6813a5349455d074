#!/usr/bin/env bash
# Installs the last commit from a wheel and from its git URL, and runs the example with each, away from the
# checkout. The dependencies are those of the given Python, so none is downloaded again.
set -euo pipefail
python=$("$1" -c 'import sys; print(sys.executable)')
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

commit=$(git -C "$checkout" rev-parse HEAD)
mkdir source
git -C "$checkout" archive "$commit" | tar -x -C source
"$python" -m build --outdir dist source >/dev/null
"$python" -m pip install --quiet --no-deps --target from-wheel dist/*.whl
"$python" -m pip install --quiet --no-deps --target from-git "git+file://$checkout@$commit"

for installed in from-wheel from-git; do
    # Weights, templates and language files must all have come along.
    diff --recursive --exclude __pycache__ source/manualqa "$installed/manualqa"
    export PYTHONPATH=$scratch/$installed
    test "$("$python" -c 'import manualqa; print(manualqa.__path__[0])')" = "$PYTHONPATH/manualqa"
    "$installed/bin/manualqa" run source/examples/manuals source/examples/questions.jsonl --out "$installed-answers"
done
cmp from-wheel-answers/answers.jsonl from-git-answers/answers.jsonl
