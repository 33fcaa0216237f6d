#!/usr/bin/env bash
# with_slurm.sh COMMAND...: runs COMMAND beside a Slurm cluster of two nodes, then stops it.
# The cluster has its own network, process and mount namespaces, and sees only loopback.
set -euo pipefail
if [ $$ -ne 1 ]; then
    exec unshare --net --pid --uts --mount-proc --fork --kill-child bash "$0" "$@"
fi
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # name resolution wants an address besides 127.0.0.1
state=$(mktemp -d)
chmod 755 "${state}"
trap 'kill -9 -1 2>/dev/null; rm -rf "${state}"' EXIT # only the processes of this namespace

mungekey --create --keyfile "${state}/key"
munged --force --key-file "${state}/key" --socket "${state}/munge" --pid-file "${state}/munge.pid" \
    --log-file "${state}/munge.log" --seed-file "${state}/seed"
export SLURM_CONF=${state}/slurm.conf
cat >"${SLURM_CONF}" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=${state}/munge
StateSaveLocation=${state}/controller
SlurmdSpoolDir=${state}/%n
SlurmctldPidFile=${state}/controller.pid
SlurmdPidFile=${state}/%n.pid
SlurmctldLogFile=${state}/controller.log
SlurmdLogFile=${state}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
NodeName=a NodeHostname=localhost NodeAddr=127.0.0.1 Port=17001 CPUs=2 RealMemory=20000
NodeName=b NodeHostname=localhost NodeAddr=127.0.0.1 Port=17002 CPUs=2 RealMemory=20000
PartitionName=main Nodes=a,b Default=YES
EOF
slurmctld
slurmd -N a
slurmd -N b
for _ in {1..60}; do
    [ "$(sinfo --noheader --states idle --format %D 2>/dev/null)" != 2 ] || { "$@"; exit; }
    sleep 0.5
done
tail "${state}"/*.log >&2
exit 1
