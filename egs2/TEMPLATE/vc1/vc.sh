#!/usr/bin/env bash
# Every stage of a voice conversion recipe. See README.md in egs2/TEMPLATE/vc1.
set -euo pipefail
. ./utils/functions.sh
cores=$(OMP_NUM_THREADS='' nproc)

# Options, each given as --name value:
stage=1                            # 1 data, 2 features, 3 annotation, 4 voice, 5 training,
stop_stage=7                       # 6 shadowing, 7 scoring, 8 packing
nj=$((cores < 8 ? cores : 8))      # parallel jobs
threads=$((cores < 4 ? cores : 4)) # CPU threads for training
ngpu=0                             # GPUs for training, on each node
num_nodes=1
gpu_inference=false                # also run features, shadowing and scoring on a GPU
dumpdir=dump
expdir=exp

system=aas_vc       # the name of a file in conf/, or ppg_vc or ppg_vc_learner
src=l2r             # the role that the system is trained to convert
tgt=s1              # the role that it is trained to produce
via=                # a role: cascade src-to-via with via-to-tgt
input=l2r           # the role that it is tested on
ref=s1              # the role that its output is compared with
voice_roles="s1 ss" # the roles that the decoder and the vocoder are trained on
test_set="eval"     # dev, while tuning
tag=                # the experiment's folder in expdir (default: <system>_<src>_<tgt>)

preset=             # a folder in conf/, such as paper, to read in place of conf/
config=             # a YAML file in place of conf/<system>.yaml
override=           # changes to it, such as "max_epoch=3 vc_conf.decoder_width=96"
decoder_override=   # the same for the PPG-to-mel decoder
vocoder_override=   # the same for Parallel WaveGAN's training
pretrain=false      # first train the network to copy tgt, and start from that
pretrain_override=  # changes to the configuration for that
init_param=         # weights to start from, as in ESPnet
annotate_sets="eval" # the sets that stage 3 annotates
# End of options

# An option that local/data.sh declares goes to it.
options=() data_options=()
while [ $# -gt 0 ]; do
    [[ $1 == --*=* ]] && set -- "${1%%=*}" "${1#*=}" "${@:2}"
    [[ $1 != --help && $1 != -h ]] || { options_of "$0" && options_of local/data.sh && exit; }
    if declares local/data.sh "$1"; then data_options+=("${@:1:2}"); else options+=("${@:1:2}"); fi
    shift $(($# < 2 ? 1 : 2))
done
parse_options "${options[@]}"
((nj > 0 && threads > 0 && num_nodes > 0)) || die "--nj, --threads and --num_nodes must be at least 1"
. ./path.sh
. ./cmd.sh
export nj

conf=conf${preset:+/${preset}}
[ -f "${conf}/common.yaml" ] || die "no preset '${preset}': ${conf}/common.yaml is missing"
read -ra voices <<<"${voice_roles}"
read -ra overrides <<<"${override}"
legs=() # the source:target pairs that stage 5 trains
decoder_name=ppg2mel
case ${system} in
ppg_vc) name=ppg_vc_${input} ;;
ppg_vc_learner) name=ppg_vc_learner decoder_name=ppg2mel_learner voices=("${input}") ;;
*)
    name=${system}_${src}_${via:+${via}_}${tgt}
    if [ -n "${via}" ]; then legs=("${src}:${via}" "${via}:${tgt}"); else legs=("${src}:${tgt}"); fi
    config=${config:-${conf}/${system}.yaml}
    [ -f "${config}" ] || die "no configuration for the system '${system}': ${config} is missing"
    ;;
esac
exp=${expdir}/${tag:-${name}}
out=${exp}/${test_set}
settings=${exp}/config.yaml
decoder=${expdir}/${decoder_name}
vocoder=${expdir}/parallel_wavegan
logdir=${exp}/log
if "${gpu_inference}"; then
    device=cuda feature_cmd="${cuda_cmd} --gpu 1" decode_cmd="${cuda_cmd} --gpu 1"
else
    device=cpu feature_cmd=${train_cmd}
fi
export device feature_cmd

configure() {
    local values
    values=$(shadower config "${conf}/common.yaml" ${config:+"${config}"} --override "${overrides[@]}" \
        --out "${settings}" --get source_kind target_kind vocoder vocoder_conf.checkpoint)
    { read -r source_kind; read -r target_kind; read -r vocoder_type; read -r checkpoint; } <<<"${values}"$'\n\n\n\n'
    # Before any stage, so that a typing mistake outdates nothing.
    if stale "${logdir}/config" --path "${settings}"; then
        shadower config "${settings}" --check
        finished "${logdir}/config"
    fi
    source_kind=${source_kind:-ppg} target_kind=${target_kind:-mel}
    uses_decoder=false trains_vocoder=false
    [[ ${system} != ppg_vc* && ${target_kind} != ppg ]] || uses_decoder=true
    [[ ${vocoder_type} != parallel_wavegan || -n ${checkpoint} ]] || trains_vocoder=true
    roles=("${input}" "${ref}")
    [ "${#legs[@]}" -eq 0 ] || roles+=("${src}" "${tgt}" ${via:+"${via}"})
    ! { "${uses_decoder}" || "${trains_vocoder}"; } || roles+=("${voices[@]}")
}

require_roles() {
    local set role
    for set in train dev "${test_set}"; do
        [ -d "data/${set}" ] || die "data/${set} is missing; stage 1 makes it"
        for role in "${roles[@]}"; do
            [ -d "data/${set}/${role}" ] || die "no role '${role}' in data/${set}, which has:" \
                "$(find "data/${set}/" -mindepth 1 -maxdepth 1 -xtype d -printf '%f ')"
        done
    done
}

prepare_data() {
    if stale data --on_change keep --path local --settings "${data_options[@]}"; then
        start local/data.sh "${data_options[@]}"
        wait "${child}"
        finished data
    fi
    require_roles
    local all=() path
    for path in data/train/*/wav.scp; do all+=("$(basename "$(dirname "${path}")")"); done
    if stale "${dumpdir}/check" --audio data/{train,dev,eval}/*/; then
        job "${train_cmd} --num-threads ${threads}" "${dumpdir}/check/check.log" \
            env OMP_NUM_THREADS="${threads}" shadower check data/{train,dev,eval} --roles "${all[@]}"
        finished "${dumpdir}/check"
    fi
}

# extract KIND/SET/ROLE...
extract() {
    local item from todo=()
    for item in $(printf '%s\n' "$@" | sort -u); do
        [[ " ${extracted:-} " != *" ${item} "* ]] || continue
        extracted+=" ${item}"
        from=(--audio "data/${item#*/}")
        [[ ${item} != script/* ]] || from=(--path "data/${item#*/}/text")
        if stale "${dumpdir}/${item}" "${from[@]}" --config "${settings}" "${item%%/*}"; then
            todo+=("${dumpdir}/${item}")
        fi
    done
    [ "${#todo[@]}" -gt 0 ] || return 0
    log "  extracting ${todo[*]}"
    sharded "${feature_cmd} --mem 4G" "${logdir}/features" \
        shadower features "${todo[@]}" --data data --config "${settings}" --device "${device}"
    for item in "${todo[@]}"; do finished "${item}"; done
}

features() { locked "${dumpdir}/features" extract "$@"; }

all_features() {
    local leg role wanted=("ppg/${test_set}/${input}")
    for leg in "${legs[@]}"; do
        wanted+=("${source_kind}"/{train,dev}/"${leg%:*}" "${target_kind}"/{train,dev}/"${leg#*:}")
        ! "${pretrain}" || wanted+=(ppg/{train,dev}/"${leg#*:}")
    done
    for role in "${voices[@]}"; do
        ! "${uses_decoder}" || wanted+=({ppg,mel}/{train,dev}/"${role}")
    done
    features "${wanted[@]}"
}

# annotate SET [OPTION...]
annotate() {
    local folder=${expdir}/annotation/$1${2:+_words}
    if stale "${folder}" --audio "data/$1"/{l2r,s1,ss} --path "data/$1/l2r/text" --config "${settings}" annotation \
        ${2:+--config "${settings}" ppg}; then
        sharded "${feature_cmd} --mem 4G" "${logdir}/annotate_$1" \
            shadower annotate "data/$1" --out "${folder}" --config "${settings}" --device "${device}" --keep_going "${@:2}"
        finished "${folder}" words.jsonl
    fi
}

annotate_all() {
    local set
    if [[ ! -d data/eval/l2r || ! -d data/eval/s1 || ! -d data/eval/ss ]]; then
        log "  nothing to annotate: that needs the roles l2r, s1 and ss"
        return
    fi
    for set in ${annotate_sets}; do locked "${expdir}/annotation/${set}" annotate "${set}"; done
}

# train FOLDER CONFIG SOURCE_KIND SOURCE_ROLES TARGET_KIND TARGET_ROLES [INIT_PARAM]
train() {
    local folder=$1 set file sources targets inputs=() breakdowns command
    read -ra sources <<<"$4"
    read -ra targets <<<"$6"
    breakdowns=$(shadower config "$2" --get vc_conf.breakdown_weight)
    for set in train dev; do inputs+=("${sources[@]/#/$3/${set}/}" "${targets[@]/#/$5/${set}/}"); done
    features "${inputs[@]}"
    inputs=("${inputs[@]/#/${dumpdir}/}")
    for set in train dev; do
        for file in "data/${set}/${targets[0]}"/{text,utt2shadower}; do
            [ ! -f "${file}" ] || inputs+=("${file}")
        done
        if [ -n "${breakdowns}" ]; then
            features "ppg/${set}"/{l2r,s1,ss}
            locked "${expdir}/annotation/${set}_words" annotate "${set}" --words_only --features "${dumpdir}/ppg/${set}"
            inputs+=("${expdir}/annotation/${set}_words")
        fi
    done
    stale "${folder}" --on_change backup --path "${inputs[@]}" --config "$2" training \
        --settings "${7:-}" || return 0
    log "  training ${folder}; the log is ${folder}/train.log"
    for set in train dev; do
        shadower examples "data/${set}" --out "${folder}/examples/${set}" \
            --source "${sources[@]/#/${dumpdir}/$3/${set}/}" \
            --target "${targets[@]/#/${dumpdir}/$5/${set}/}" \
            ${breakdowns:+--annotation "${expdir}/annotation/${set}_words"}
    done
    command=(env OMP_NUM_THREADS="${threads}" shadower train --config "$2" --examples "${folder}/examples"
        --output_dir "${folder}" --resume true ${7:+--init_param "$7"})
    if ((ngpu > 0 || num_nodes > 1)); then
        watched "${folder}/train.log" python -m espnet2.bin.launch --cmd "${cuda_cmd} --mem 16G" \
            --log "${folder}/train.log" --ngpu "${ngpu}" --num_nodes "${num_nodes}" \
            --init_file_prefix "${folder}/.dist_init_" --multiprocessing_distributed true -- "${command[@]}"
    else
        job "${train_cmd} --mem 8G --num-threads ${threads}" "${folder}/train.log" "${command[@]}"
    fi
    finished "${folder}" config.yaml valid.loss.ave.pth
}

train_decoder() {
    local changes
    read -ra changes <<<"${decoder_override}"
    [ "${system}" != ppg_vc_learner ] || changes+=(vc_conf.copy_voice=true)
    shadower config "${conf}/common.yaml" "${conf}/ppg2mel.yaml" --features_of "${settings}" \
        --override "${changes[@]}" --out "${decoder}/config.yaml"
    train "${decoder}/train" "${decoder}/config.yaml" ppg "${voices[*]}" mel "${voices[*]}"
}

train_vocoder() {
    local changes
    read -ra changes <<<"${vocoder_override}"
    shadower config "${conf}/parallel_wavegan.yaml" --override "${changes[@]}" --out "${vocoder}/config.yaml"
    stale "${vocoder}/train" --on_change backup --audio "${voices[@]/#/data/train/}" "${voices[@]/#/data/dev/}" \
        --path "${vocoder}/config.yaml" --config "${settings}" mel || return 0
    local where="${train_cmd} --num-threads ${threads}"
    ((ngpu == 0)) || where="${cuda_cmd} --gpu 1"
    job "${where} --mem 8G" "${vocoder}/train/train.log" env OMP_NUM_THREADS="${threads}" shadower vocoder \
        --train "${voices[@]/#/data/train/}" --dev "${voices[@]/#/data/dev/}" --config "${settings}" \
        --vocoder_config "${vocoder}/config.yaml" --out "${vocoder}/train" --ngpu "$((ngpu > 0))"
    finished "${vocoder}/train" config.yml stats.npy generator.pkl
}

train_voice() {
    if "${uses_decoder}"; then locked "${decoder}" train_decoder; fi
    if "${trains_vocoder}"; then
        locked "${vocoder}" train_vocoder
    else
        log "  the vocoder has nothing to train: it is ${checkpoint:-${vocoder_type:-Griffin-Lim, or piper for its own voice}}"
    fi
}

# The folder of a leg. A cascade shares each of its legs with the experiment of that pairing.
leg_folder() { if [[ -n ${via} ]]; then echo "${expdir}/${tag:-${system}}_${1/:/_}"; else echo "${exp}"; fi; }

train_leg() {
    local folder weights_from=${init_param} changes
    folder=$(leg_folder "$1")
    if "${pretrain}"; then
        read -ra changes <<<"${pretrain_override}"
        shadower config "${settings}" --override "${changes[@]}" --out "${folder}/pretrain.yaml"
        train "${folder}/pretrain" "${folder}/pretrain.yaml" ppg "${1#*:}" "${target_kind}" "${1#*:}" "${weights_from}"
        weights_from=${folder}/pretrain/valid.loss.ave.pth
    fi
    train "${folder}/train" "${settings}" "${source_kind}" "${1%:*}" "${target_kind}" "${1#*:}" "${weights_from}"
}

train_system() {
    local leg
    for leg in "${legs[@]}"; do
        if [ -n "${via}" ]; then locked "$(leg_folder "${leg}")" train_leg "${leg}"; else train_leg "${leg}"; fi
    done
}

shadow() {
    [ "${source_kind}" = ppg ] || die "${system} is only a voice for feedback; stop at stage 5"
    local leg folder networks=() listed='' changes=() voice=${tgt}
    for leg in "${legs[@]}"; do networks+=("$(leg_folder "${leg}")/train"); done
    ! "${uses_decoder}" || networks+=("${decoder}/train") voice=${voices[0]}
    for folder in "${networks[@]}"; do
        [ -f "${folder}/.stamp" ] || die "${folder} is not trained; stages 4 and 5 do that"
        listed+="'$(realpath -m --relative-to="${exp}" "${folder}")',"
    done
    local weights=("${networks[@]}" "${networks[@]/%//valid.loss.ave.pth}")
    if "${trains_vocoder}"; then
        weights+=("${vocoder}/train" "${vocoder}/train/generator.pkl")
        checkpoint=${vocoder}/train/generator.pkl
    fi
    [ -z "${checkpoint}" ] || changes=("vocoder_conf.checkpoint='@/$(realpath -m --relative-to="${exp}" "${checkpoint}")'")
    shadower config "${settings}" --voice_of "data/train/${voice}" --only vocoder inference --out "${exp}/system.yaml" \
        --override format=1 "networks=[${listed}]" "${changes[@]}"
    features "ppg/${test_set}/${input}"
    [ ! -f "data/${test_set}/${input}/utt2shadower" ] || weights+=("data/${test_set}/${input}/utt2shadower")
    stale "${out}" --path "${weights[@]}" "${dumpdir}/ppg/${test_set}/${input}" \
        --config "${settings}" vocoder --config "${settings}" inference --path "${exp}/system.yaml" || return 0
    sharded "${decode_cmd} --mem 4G" "${logdir}/convert" shadower convert "data/${test_set}/${input}" \
        --model "${exp}" --features "${dumpdir}/ppg/${test_set}/${input}" --beside "data/${test_set}/${ref}" \
        --out "${out}" --resume --device "${device}"
    finished "${out}" 'wav/*'
}

score() {
    local info=("system=${system}${via:+_cascade}" uses_script=false)
    case ${system} in
    ppg_vc*) info+=("src='${voices[*]}'" "tgt='${voices[*]}'") ;;
    *) info+=("src='${src}'" "tgt='${tgt}'" ${via:+"via='${via}'"}) ;;
    esac
    if stale "${out}/listen" --path "${out}" "data/${test_set}/${input}/text" --config "${settings}" scorer \
        --audio "data/${test_set}"/*/ --settings "${info[@]}" "${input}" "${ref}"; then
        rm -f "${out}/results.json"
        sharded "${decode_cmd} --mem 4G" "${logdir}/score" shadower score "${out}/wav" --data "data/${test_set}" \
            --src "${input}" --ref "${ref}" --config "${settings}" --cache "${dumpdir}/scoring" \
            --out "${out}" --device "${device}" --info "${info[@]}"
        finished "${out}/listen" '*.wav' ../results.json ../scores.jsonl ../index.html
    fi
    locked "${expdir}/RESULTS" shadower tables "${expdir}" --set "${test_set}"
    log "  listen at ${out}/index.html; all the tables are in ${expdir}/RESULTS.md"
}

pack() {
    stale "${exp}/packed" --path "${out}" || return 0
    job "${train_cmd} --mem 4G" "${logdir}/pack.log" \
        shadower pack "${exp}" --out "${exp}/packed/$(basename "${exp}").zip"
    finished "${exp}/packed"
    log "  packed as ${exp}/packed/$(basename "${exp}").zip"
}

reached() { ((stage <= $1 && $1 <= stop_stage)) && log "Stage $1: $2"; }

run_stages() {
    configure
    if reached 1 "data"; then locked "${dumpdir}/data" prepare_data; fi
    require_roles
    if reached 2 "features"; then all_features; fi
    if reached 3 "annotation"; then annotate_all; fi
    if reached 4 "voice"; then train_voice; fi
    if reached 5 "training"; then train_system; fi
    # Later stages never see output that a newer model has outdated.
    if reached 6 "shadowing" || ((6 < stage && stage <= stop_stage)); then shadow; fi
    if reached 7 "scoring"; then score; fi
    if reached 8 "packing"; then pack; fi
    log "Done in ${SECONDS} s"
}

locked "${exp}" run_stages
