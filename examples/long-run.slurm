#!/usr/bin/env bash
# A run that outlasts the queue's time limit. Its arguments are those of particles:
#
#     sbatch long-run.slurm silo.yaml --time 600 --out silo
#
#SBATCH --job-name=particles
#SBATCH --gpus=1
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append

# In the background, since a shell that waits in the foreground passes no signal on.
particles "$@" --resume &
run=$!
trap 'signalled=1; kill -USR1 $run' USR1 # five minutes before the limit
trap 'signalled=1; kill -TERM $run' TERM # cancelled, or preempted, which Slurm requeues by itself

# A signal ends the wait, and not yet the run.
signalled=1
while ((signalled)); do
    signalled=0
    wait $run
    status=$?
done

if ((status == 128 + $(kill -l USR1))); then
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
