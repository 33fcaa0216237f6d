# shellcheck shell=bash
# Puts the checkout's environment on PATH, and builds it first if it is missing.
tools=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../../tools" && pwd)
[ -f "${tools}/venv/.installed" ] || make -C "${tools}" >&2 || exit 1
export PATH="${tools}/venv/bin:${PATH}"
. ./utils/environment.sh
