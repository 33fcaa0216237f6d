# shellcheck shell=bash
# simulate OPTIONS...: `shadower simulate` as jobs, for the recipes with a simulated shadower.
simulate() {
    if stale data/takes --on_change backup --settings "$@"; then
        job "${feature_cmd:-${train_cmd}} --mem 4G" data/log/simulate.JOB.log \
            shadower simulate --out data "$@" --device "${device:-cpu}" --shard "JOB/${nj:-1}"
    fi
    job "${train_cmd} --mem 4G" data/log/simulate.log shadower simulate --out data "$@"
    finished data/takes
}
