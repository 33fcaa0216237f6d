#!/usr/bin/env bash
set -euo pipefail
. ./utils/functions.sh

# Options of the data:
corpus=           # holds cmu_us_<speaker>_arctic/, from http://festvox.org/cmu_arctic
speakers="bdl slt"
train_size=0      # sentences; 0 is all that are left
dev_size=100
eval_size=100
# End of options

parse_options "$@"
[ -d "${corpus}" ] || die "--corpus must name the folder of CMU ARCTIC, and '${corpus}' is no folder"
. ./path.sh

# shellcheck disable=SC2086 # a list of names
shadower arctic "${corpus}" --speakers ${speakers} --sizes "${train_size}" "${dev_size}" "${eval_size}" --out data
