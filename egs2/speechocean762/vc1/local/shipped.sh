#!/usr/bin/env bash
# local/shipped.sh CORPUS [RUN_OPTIONS...]: rebuilds the model that ships inside the package.
# It ends in exp/shipped/, which replaces espnet_shadower/feedback/model/,
# and exp/adapter/adapter.pth, which replaces the file of that name in espnet_shadower/vocoder/.
set -euo pipefail
. ./utils/functions.sh
[ $# -ge 1 ] || die "usage: $0 CORPUS [RUN_OPTIONS...]"
corpus=$1
shift
. ./path.sh
. ./cmd.sh

# Feedback has wav2vec2-base loaded anyway, and Parakeet would slow it and add 2.5 GB.
set -- --preset ppg "$@"
./run.sh --corpus "${corpus}" "$@" --stop_stage 6
./run.sh "$@" --stage 5 --stop_stage 5 --system guided --src ss --tgt ss
nj=2 sharded "${train_cmd} --mem 4G" exp/listener/log/listener shadower listener "${corpus}" --out exp/listener
job "${train_cmd} --mem 4G" exp/adapter/train.log shadower adapter --out exp/adapter/adapter.pth
shadower pack exp/aas_vc_l2r_s1 --guided exp/guided_ss_ss/train --listener exp/listener/listener.pth \
    --half --out exp/shipped
