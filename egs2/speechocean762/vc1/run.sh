#!/usr/bin/env bash
# Real learners and a simulated shadower: ./run.sh --corpus DIR. See --help for the options.
set -euo pipefail
cd "$(dirname "$0")"
exec ./vc.sh "$@"
