#!/usr/bin/env bash
# neovim.sh BHV NVIM: edits a file in Neovim, with the setup that docs/editors.md gives for its version.
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
PATH=$(dirname "$(realpath "$1")"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf -- "$scratch"' EXIT
export XDG_CACHE_HOME=$scratch XDG_CONFIG_HOME=$scratch XDG_DATA_HOME=$scratch XDG_STATE_HOME=$scratch

for setup in "$root"/editors/neovim/*.lua; do
  if [[ $(<"$root/docs/editors.md") != *"$(<"$setup")"* ]]; then
    echo "docs/editors.md does not show $setup as it is" >&2
    exit 1
  fi
done

mkdir "$scratch/año 1"
cd "$scratch/año 1"
touch bhv.toml
printf '%s\r\n' 'import std.flow' 'action shoot()' 'agent A { /* 🙂 */ do   Retry(2, shot()) }' >é.bhv
BHV_ROOT=$root timeout 60 "$2" --headless --clean -n -c 'lua dofile(vim.env.BHV_ROOT .. "/tests/lsp/neovim.lua")' </dev/null
printf '%s\r\n' 'import std.flow' 'action fire()' 'agent A { /* 🙂 */ do Retry(2, fire()) }' | cmp - é.bhv
