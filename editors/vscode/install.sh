#!/usr/bin/env bash
# Installs the locked npm packages, unless they are there already. The tests and scripts/lint use them too.
set -euo pipefail
cd "$(dirname "$0")"
if ! cmp -s package-lock.json node_modules/.installed-lock; then
  npm ci --prefer-offline --loglevel error >&2
  cp package-lock.json node_modules/.installed-lock
fi
