#!/usr/bin/env bash
set -euo pipefail
. ./utils/functions.sh
. ./utils/simulate.sh

# Options of the data:
train_size=1400
dev_size=40
eval_size=100
sentences=                  # a file with one sentence a line (default: a built-in grammar)
shadowers=en_US-john-medium # a Piper voice for each simulated shadower
# The learners' Piper voices, taken in turn and shifted in pitch. The last is five times slower.
voices="$(printf 'en_US-ljspeech-medium en_US-john-medium %.0s' {1..6})en_GB-cori-high"
# End of options

parse_options "$@"
. ./path.sh
. ./cmd.sh

# shellcheck disable=SC2086 # lists of names
simulate --generate "train=${train_size}" "dev=${dev_size}" "eval=${eval_size}" \
    --voices ${voices} --shadowers ${shadowers} ${sentences:+--sentences "${sentences}"}
