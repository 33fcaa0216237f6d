#!/usr/bin/env perl
# `shadower slurm`, under the name by which ESPnet's launcher knows to use srun for several nodes.
exec "shadower", "slurm", @ARGV or die "cannot run shadower: $!\n";
