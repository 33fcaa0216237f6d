#!/usr/bin/env bash
# setup.sh DIR: link the template into a new recipe inside the checkout.
set -euo pipefail
[ $# -eq 1 ] || { echo "usage: $0 egs2/CORPUS/vc1" >&2 && exit 1; }
template=$(dirname "$0")
mkdir -p "$1/conf" "$1/local"
for path in "${template}"/{vc.sh,grid.sh,path.sh,utils} "${template}"/conf/*; do
    [ -e "$1/${path#"${template}"/}" ] || ln -sr "${path}" "$1/${path#"${template}"/}"
done
[ -e "$1/cmd.sh" ] || cp "${template}/cmd.sh" "$1" # a copy, because each site edits its own
