#!/bin/sh
# Installs spaCy's English model, which `manualqa faq` needs, for the given Python.
set -eu
python=${1:?usage: get_english_model.sh PATH_TO_PYTHON}
model=en_core_web_sm

installed() {
    "$python" -c "import importlib.util, sys; sys.exit(importlib.util.find_spec('$model') is None)"
}

installed && exit 0
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$python" -m spacy download "$model" >"$scratch/log" 2>&1 && installed && exit 0

# The model is on GitHub, which some networks block. conda-forge has the same files.
if micromamba create --quiet --yes --prefix "$scratch/env" --no-deps --override-channels -c conda-forge \
    "spacy-model-$model=3.8" >>"$scratch/log" 2>&1; then
    packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
    find "$scratch/env" -type d -name "$model*" -prune -exec cp -RL {} "$packages" \;
    installed && exit 0
fi

tail -n 5 "$scratch/log" >&2
echo "could not get $model, either with \`$python -m spacy download $model\` or with micromamba" >&2
exit 1
