#!/usr/bin/env bash
# Your own triplets: ./run.sh --table FILE, or Kaldi directories in data/. See --help.
set -euo pipefail
cd "$(dirname "$0")"
exec ./vc.sh "$@"
