#!/usr/bin/env bash
set -euo pipefail
. ./utils/functions.sh

# Options of the data:
table=       # for `shadower import`. Without it, data/<set>/<role>/ is used as it is
l2r_channel= # the channel of each role's recordings: 1 is left, 2 right (default: the mean)
s1_channel=
ss_channel=
# End of options

parse_options "$@"
. ./path.sh
. ./cmd.sh

if [ -n "${table}" ]; then
    job "${feature_cmd:-${train_cmd}} --mem 4G --num-threads ${nj:-1}" data/log/import.log \
        env OMP_NUM_THREADS="${nj:-1}" shadower import "${table}" --out data --device "${device:-cpu}" \
        ${l2r_channel:+--l2r_channel "${l2r_channel}"} ${s1_channel:+--s1_channel "${s1_channel}"} \
        ${ss_channel:+--ss_channel "${ss_channel}"}
    grep -vE '^(#|progress:)' data/log/import.log
elif [ ! -d data/train ]; then
    die "give --table FILE, or put Kaldi directories in data/{train,dev,eval}/{l2r,s1,ss}"
fi
