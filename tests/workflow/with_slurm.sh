#!/bin/sh
# Usage: unshare --net --uts --pid --fork --kill-child --mount-proc with_slurm.sh FOLDER COMMAND...
# Runs COMMAND beside a one-node Slurm on loopback. The namespaces end the daemons with it.
set -eu
# FOLDER goes in Slurm's default place, in this namespace only: the executor unsets SLURM_CONF,
# and a socket's path must be short.
folder=/etc/slurm
mkdir -p "$1"
mount --bind "$1" $folder
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # getaddrinfo refuses IPv4 if 127.0.0.1 is the only address
mkdir -p "$folder/state" "$folder/spool"
mungekey --create --keyfile "$folder/munge.key"
munged --force --key-file "$folder/munge.key" --socket "$folder/munge" \
    --pid-file "$folder/munge.pid" --log-file "$folder/munge.log" --seed-file "$folder/munge.seed"
echo CgroupPlugin=cgroup/v1 >"$folder/cgroup.conf"
cat >"$folder/slurm.conf" <<EOF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$folder/munge
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
JobCompType=jobcomp/filetxt
JobCompLoc=$folder/completed.txt
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=64000
PartitionName=test Nodes=localhost Default=YES MaxTime=INFINITE State=UP
EOF
slurmctld
slurmd
for _ in $(seq 60); do
    [ "$(sinfo --noheader --format %T)" = idle ] && exec "$@"
    sleep 0.5
done
echo "Slurm did not start; see its logs" >&2
exit 1
