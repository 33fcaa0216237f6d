# shellcheck shell=bash
export OMP_NUM_THREADS=1 # jobs run side by side; training asks for more
export PYTHONUTF8=1 PYTHONUNBUFFERED=1
# Keep freed memory in the process: asking the kernel for it anew slows every batch.
export MALLOC_MMAP_THRESHOLD_=268435456 MALLOC_TRIM_THRESHOLD_=1073741824
