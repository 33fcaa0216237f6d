#!/usr/bin/env bash
# Every row of the paper's Tables 1 and 2, and the two systems that its section 5.2 proposes.
# Options go to run.sh. Features, the decoder and the reference transcripts are made once.
# GRID_JOBS=N runs N systems side by side, for a cluster or a large machine.
set -euo pipefail
cd "$(dirname "$0")"

rows=(
    "--system aas_vc --src l2r --tgt s1"
    "--system aas_vc --src l2r --tgt ss"
    "--system aas_vc --src ss --tgt s1"
    "--system vtn --src l2r --tgt s1"
    "--system vtn --src l2r --tgt ss"
    "--system vtn --src ss --tgt s1"
    "--system aas_vc_dtw --src l2r --tgt s1"
    "--system ppg_vc --input l2r"
    "--system ppg_vc_learner --input l2r"
    "--system aas_vc --src l2r --via ss --tgt s1"
    "--system ppg_vc --input s1"
    "--system ppg_vc --input ss"
    "--system ppg_vc --input l2r --ref ss --tag ppg_vc_l2r_against_ss"
)

./run.sh "$@" --stop_stage 1
printf '%s\n' "${rows[@]}" | xargs -L 1 -P "${GRID_JOBS:-1}" ./run.sh "$@" --stage 2
