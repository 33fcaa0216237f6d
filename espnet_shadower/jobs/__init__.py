"""Job launchers in the convention of Kaldi's run.pl and slurm.pl."""
