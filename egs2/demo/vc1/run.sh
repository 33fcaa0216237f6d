#!/usr/bin/env bash
# Generated learners and a simulated shadower: needs no corpus. See --help for the options.
set -euo pipefail
cd "$(dirname "$0")"
exec ./vc.sh "$@"
