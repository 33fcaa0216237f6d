# shellcheck shell=bash
# How jobs are run. Each launcher takes Kaldi's arguments:
#   [--gpu N] [--mem 4G] [--num-threads N] [JOB=1:N] LOG COMMAND...
# so a site's own run.pl, slurm.pl or queue.pl, with any options, can stand here as well.

launcher="shadower run" # for Slurm: launcher="utils/slurm.pl --partition NAME --time 1-0"

export train_cmd="${launcher}"  # data, features and training on CPUs
export cuda_cmd="${launcher}"   # any job that uses a GPU
export decode_cmd="${launcher}" # shadowing and scoring on CPUs
