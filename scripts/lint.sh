#!/usr/bin/env bash
# Checks the format and the lint of every C, shell and Python file. Needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."
python=.deps/python/bin/python

mapfile -t c_files < <(find include src tests bench examples -name '*.[ch]' -o -name '*.cu')
clang-format-14 --dry-run --Werror "${c_files[@]}"
shellcheck scripts/*.sh scripts/setup/*.sh .ci/run
$python -m ruff check --quiet
$python -m ruff format --quiet --check
$python -m mypy --no-error-summary
# Some sources need another system's headers, or vkd3d's, so only a build that has them can check them.
tidied=()
for file in "${c_files[@]}"; do
    [[ $file != *d3d12/* && $file != *windows/* ]] || grep -qF "/$file\"" build/compile_commands.json || continue
    tidied+=("$file")
done
# clang-tidy counts aloud the warnings that it hides in system headers. Given several files at once, it loses
# track of va_start.
printf '%s\0' "${tidied[@]}" | grep -z '\.c$' |
    xargs -0 -n 1 -P "$(nproc)" clang-tidy-14 --quiet -p build --extra-arg-before="-I$PWD/include" 2>&1 |
    sed '/ generated\.$/d'
echo "lint: clean"
