#!/usr/bin/env bash
# Makes venv/ with Python 3.12 or 3.13: one that is installed, or else one that is fetched.
set -euo pipefail
cd "$(dirname "$0")"

suitable() { "$1" -c 'import ensurepip, sys; sys.exit(sys.version_info[:2] not in ((3, 12), (3, 13)))' 2>/dev/null; }

if [ -n "${PYTHON:-}" ] && ! suitable "${PYTHON}"; then
    echo "PYTHON=${PYTHON} will not do: Python 3.12 or 3.13 is needed, with its venv module" >&2
    exit 1
fi
for python in ${PYTHON:+"${PYTHON}"} python3.12 "${PYENV_ROOT:-${HOME}/.pyenv}"/versions/3.12*/bin/python \
    python3.13 python3 "${PYENV_ROOT:-${HOME}/.pyenv}"/versions/3.13*/bin/python; do
    if suitable "${python}"; then exec "${python}" -m venv --clear venv; fi
done

echo "No Python 3.12 or 3.13 is installed; fetching one." >&2
conda=$(command -v micromamba mamba conda | head -n 1) || true
if [ -n "${conda}" ]; then
    "${conda}" create --yes --prefix "${PWD}/bootstrap" --override-channels --channel conda-forge python=3.12
    exec bootstrap/bin/python -m venv --clear venv
fi
python3 -m pip install --target bootstrap uv
exec bootstrap/bin/uv venv --clear --seed --python 3.12 venv
