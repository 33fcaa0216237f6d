# shellcheck shell=bash
# Options, stamps, locks and jobs, for vc.sh and for a recipe's local/data.sh.

log() { printf '%(%H:%M:%S)T %s\n' -1 "$*" >&2; }

die() {
    log "error: $*"
    exit 1
}

# A script's options are the variables that it sets between "# Options" and "# End of options".
options_of() { sed -n '/^# Options/,/^# End of options/{/^# End/!p}' "$1"; }

# declares SCRIPT --name
declares() {
    local name=${2#--}
    [[ $2 == --* && $(options_of "$1") == *$'\n'"${name//-/_}="* ]]
}

# parse_options ARGS...: sets name=value for each --name value.
parse_options() {
    local _name
    while [ $# -gt 0 ]; do
        declares "${BASH_SOURCE[1]}" "$1" || die "unknown option $1; see ./run.sh --help"
        _name=${1#--} && _name=${_name//-/_}
        [ $# -ge 2 ] || die "$1 needs a value"
        if [[ ${!_name} =~ ^[0-9]+$ && ! $2 =~ ^(0|[1-9][0-9]*)$ ]]; then
            die "$1 takes a whole number, not '$2'"
        elif [[ ${!_name} =~ ^(true|false)$ && ! $2 =~ ^(true|false)$ ]]; then
            die "$1 takes true or false, not '$2'"
        fi
        printf -v "${_name}" %s "$2"
        shift 2
    done
}

# stale FOLDER INPUTS...: true if FOLDER must be made from INPUTS (see `shadower stamp --help`).
stale() {
    local state
    state=$(shadower stamp "$@") || exit 1
    [ "${state}" = todo ]
}

# finished FOLDER [PATTERN...]: records that FOLDER is made, and which files it must go on holding.
finished() { shadower stamp "$1" --finish "${@:2}"; }

# locked FOLDER COMMAND...: runs COMMAND while no other run works in FOLDER.
locked() {
    local lock file
    file="$(dirname "$1")/.$(basename "$1").lock"
    mkdir -p "$(dirname "$1")"
    exec {lock}>>"${file}"
    flock -n "${lock}" || { log "waiting for another run that is using $1" && flock "${lock}"; }
    "${@:2}"
    exec {lock}>&-
}

# start COMMAND...: runs COMMAND in the background as ${child}, and passes an interruption on to it.
start() {
    "$@" &
    child=$!
    trap 'kill "${child}" 2>/dev/null && wait "${child}" || true; exit 130' INT TERM HUP
}

# watched LOG COMMAND...: runs COMMAND, which writes LOG (JOB stands for any number). Shows its
# progress, and the end of each log that failed.
watched() {
    local before=${1%%JOB*} after=${1##*JOB} file shown=${SECONDS} status=0 logs=("$1")
    mkdir -p "$(dirname "$1")"
    [[ $1 != *JOB* ]] || rm -f "${before}"[0-9]*"${after}"
    start "${@:2}"
    while kill -0 "${child}" 2>/dev/null; do
        sleep 0.2
        if ((SECONDS - shown >= 30)); then
            shown=${SECONDS}
            file=$(grep -sE '^progress:|epoch started|epoch:train:' "${1/JOB/1}" | tail -n 1) || true
            [ -z "${file}" ] || log "  $(basename "${1/JOB/1}"): $(cut -c 1-150 <<<"${file##*INFO: }")"
        fi
    done
    wait "${child}" || status=$?
    trap - INT TERM HUP
    [ "${status}" -ne 0 ] || return 0
    [[ $1 != *JOB* ]] || logs=("${before}"[0-9]*"${after}")
    for file in "${logs[@]}"; do
        if [ -f "${file}" ] && ! tail -n 2 "${file}" | grep -qE '\(code 0\)|with status 0$'; then
            log "${file} ends:" && tail -n 20 "${file}" >&2
        fi
    done
    die "a job failed; its log is $1"
}

# job LAUNCHER LOG COMMAND...: one job, or ${nj} of them if LOG holds JOB.
job() {
    local launcher
    read -ra launcher <<<"$1"
    [[ $2 != *JOB* ]] || launcher+=("JOB=1:${nj:-1}")
    watched "$2" "${launcher[@]}" "${@:2}"
}

# sharded LAUNCHER LOG_STEM COMMAND...: runs a `shadower` command in ${nj} shards, then gathers.
sharded() {
    job "$1" "$2.JOB.log" "${@:3}" --shard "JOB/${nj:-1}"
    job "$1" "$2.log" "${@:3}"
}
