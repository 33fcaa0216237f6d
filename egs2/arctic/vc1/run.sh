#!/usr/bin/env bash
# Plain parallel conversion between two real voices: ./run.sh --corpus DIR. See --help.
set -euo pipefail
cd "$(dirname "$0")"
exec ./vc.sh --src bdl --input bdl --tgt slt --ref slt --voice_roles slt "$@"
