#!/usr/bin/env bash
# Run the demo locally and through a real single-node SLURM on loopback, and compare predictions.
# For a throwaway Debian machine, as root, with slurm-wlm and munge installed: it writes /etc/slurm,
# as SLURM_CONF does not reach jobs. Any arguments go to both runs, such as: --config budget=smoke
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
bin=$clone/.venv/bin
if [ -e /etc/slurm/slurm.conf ]; then
    echo "This machine has a SLURM configuration, which is left alone. Use another machine." >&2
    exit 1
fi
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; rm -f /etc/slurm/{slurm,cgroup}.conf' EXIT

host=$(hostname -s)
echo CgroupPlugin=cgroup/v1 > /etc/slurm/cgroup.conf
cat > /etc/slurm/slurm.conf <<CONF
ClusterName=demo
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=$(free -m | awk 'NR == 2 {print $2}')
PartitionName=demo Nodes=ALL Default=YES
CONF
mungekey --keyfile "$work/munge.key"
munged --foreground --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2> "$work/munged.log" &
daemons+=($!)
timeout 30 sh -c "until [ -S '$work/munge.socket' ]; do sleep 1; done"
for daemon in slurmctld slurmd; do
    $daemon -D &> "$work/$daemon.log" &
    daemons+=($!)
done
timeout 60 sh -c 'until sinfo -h -o %T | grep -q idle; do sleep 1; done'

demo() {
    mkdir "$work/$1"
    # The key decides the pseudonyms, and so the order of users and the split.
    [ ! -d "$work/local/private" ] || install -D -m 600 {"$work/local","$work/$1"}/private/key.json
    (cd "$work/$1" && "$bin/stanceflow" results/demo/table3.csv --cores "$(nproc)" \
        --configfile config/demo.yaml "${@:2}")
}
demo local "$@"
demo slurm --profile profiles/slurm --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 5 "$@"

cd "$work/local"
find results/demo/runs -name '*.parquet' > "$work/predictions"
while read -r file; do cmp "$file" "../slurm/$file"; done < "$work/predictions"
echo "All $(wc -l < "$work/predictions") files of predictions are the same. The runs are in $work."
