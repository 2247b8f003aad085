# shellcheck shell=bash
# What the shell tests share. Each works in an empty folder outside the checkout.
set -euo pipefail

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

fail() {
  echo "$0:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# expect_equal WANTED GOT
expect_equal() {
  [[ $1 == "$2" ]] || fail "wanted \`$1\`, got \`$2\`"
}

# expect_text TEXT PATTERN: the extended regular expression matches in the text.
expect_text() {
  grep -qE -- "$2" <<<"$1" || fail "wanted \`$2\` in: $1"
}

expect_no_text() {
  if grep -E -- "$2" <<<"$1"; then fail "did not want \`$2\`"; fi
}

# expect_refusal STATUS PATTERN COMMAND...: it ends with that status, and says so. CMake wraps its messages.
expect_refusal() {
  local output status=0
  output=$("${@:3}" 2>&1) || status=$?
  expect_text "$(tr -s ' \n' ' ' <<<"$output")" "$2"
  expect_equal "$1" "$status"
}

# install_from BUILD: installs, and moves the tree to $prefix, since it must work wherever it is put.
install_from() {
  prefix="$scratch/moved prefix"
  cmake --install "$1" --prefix "$scratch/first" >/dev/null
  mv "$scratch/first" "$prefix"
}

# copy_project NAME: copies one of the projects in tests/packaging.
copy_project() {
  cp -R "$checkout/tests/packaging/$1" .
}

# Makes CMake find no library, header or package but those in the folder. It still finds the compiler.
only_in() {
  printf '%s\n' "set(CMAKE_FIND_ROOT_PATH \"$1\")" \
    "set(CMAKE_FIND_ROOT_PATH_MODE_"{LIBRARY,INCLUDE,PACKAGE}" ONLY)" >"$scratch/only.cmake"
  echo "-DCMAKE_PROJECT_INCLUDE=$scratch/only.cmake"
}

# save FILE TEXT OUTPUT: changes the file so that it is newer than the output, however coarse the clock is.
save() {
  echo "$2" >"$1"
  until [[ $1 -nt $3 ]]; do touch "$1"; done
}
