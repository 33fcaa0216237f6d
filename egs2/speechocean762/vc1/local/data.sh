#!/usr/bin/env bash
set -euo pipefail
. ./utils/functions.sh
. ./utils/simulate.sh

# Options of the data:
corpus=                     # the unpacked download, https://www.openslr.org/101
train_size=0                # real readings in each set; 0 is all
dev_size=0
eval_size=200
generated=1000              # generated readings that are added to train
sentences=                  # a file of sentences for them (default: a built-in grammar)
voices="en_US-ljspeech-medium en_US-john-medium" # their Piper voices
shadowers=en_US-john-medium # a Piper voice for each simulated shadower
# End of options

parse_options "$@"
[ -d "${corpus}" ] || die "--corpus must name the folder of speechocean762, and '${corpus}' is no folder"
. ./path.sh
. ./cmd.sh

# shellcheck disable=SC2086 # lists of names
simulate --speechocean762 "$(realpath "${corpus}")" --generate "train=${generated}" \
    --limit "train=${train_size}" "dev=${dev_size}" "eval=${eval_size}" \
    --voices ${voices} --shadowers ${shadowers} ${sentences:+--sentences "${sentences}"}
