#!/usr/bin/env bash
# Gets what Volley needs on Debian or Ubuntu, saying what it installs, and writes build/env.sh.
# Libraries come from apt; the rest is unpacked into .deps/. A second run finds it all in place.
#
#   scripts/setup.sh [test] [lint] [fuzz] [package] [shells] [d3d12] [windows] [wine]     also the tools for those
set -euo pipefail
cd "$(dirname "$0")/.."
deps=$(realpath -m .deps)

build_packages=(gcc g++ clang libc6-dev cmake ninja-build pkg-config libyaml-dev libyajl-dev libpng-dev libjpeg-dev
    libpcre2-dev libxxhash-dev libspirv-cross-c-shared-dev spirv-tools libvulkan-dev libvulkan1)
test_packages=(libcmocka-dev glslang-tools procps python3 python3-venv)
lint_packages=(clang-format-14 clang-tidy-14 shellcheck)
test_python_packages=(pytest==8.3.4 pytest-xdist==3.6.1 jsonschema==4.23.0 pyyaml==6.0.2)
lint_python_packages=(ruff==0.8.4 mypy==1.14.0)

say() { printf 'setup: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

apt_install() {
    local package missing=() as_root=()
    if ! have apt-get; then
        say "there is no apt here; make sure of having the equivalents of: $*"
        return
    fi
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    say "installing with apt: ${missing[*]}"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# `once COMMAND FOLDER ARG...` fills a folder, unless the same words have filled it before.
once() {
    local stamp=$2/.filled-by
    [[ -e $stamp && $(<"$stamp") == "$*" ]] && return
    "$@"
    printf '%s\n' "$*" >"$stamp"
}

pip_install() {
    say "installing with pip, into .deps/python: ${*:2}"
    [[ -x $1/bin/python ]] || python3 -m venv "$1"
    "$1/bin/python" -m pip install -q --disable-pip-version-check "${@:2}"
}

conda_install() {
    say "installing from conda-forge, into ${1#"$PWD/"}: ${*:2}"
    rm -rf "$1"
    micromamba create -q -y -p "$1" -c conda-forge "${@:2}" >/dev/null
}

# Leaves a package's wheel alone in $download. Any Python gets the same file.
download=$deps/download
download_wheel() {
    python3 -m pip --version >/dev/null 2>&1 || apt_install python3-pip
    rm -rf "$download"
    python3 -m pip download -q --disable-pip-version-check --no-deps --python-version 3.11 --only-binary=:all: \
        -d "$download" "$@"
}

# Looks where Volley itself does for a library, given as a pattern, that comes with a program.
user_has_library() {
    local folder folders
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}:/usr/local/lib:/usr/lib/$(uname -m)-linux-gnu:/usr/lib64:/usr/lib"
    [[ -z ${VULKAN_SDK:-} ]] || folders+=("$VULKAN_SDK/lib")
    if have "$2"; then
        folder=$(dirname "$(realpath "$(command -v "$2")")")
        folders+=("$folder" "$folder/../lib")
    fi
    for folder in "${folders[@]}"; do
        [[ -n $folder && $folder != "$deps"/* ]] && compgen -G "$folder/$1" >/dev/null && return
    done
    return 1
}

# A line for env.sh that puts an entry in front of a list, once.
prepend() {
    # shellcheck disable=SC2016 # these expand when env.sh is read
    printf 'case ":${%s:-}:" in *:%q:*) ;; *) export %s=%q"${%s:+:$%s}" ;; esac\n' "$1" "$2" "$1" "$2" "$1" "$1"
}

packages=("${build_packages[@]}")
python_packages=()
for group; do
    case $group in
    test) packages+=("${test_packages[@]}") python_packages+=("${test_python_packages[@]}") ;;
    lint) packages+=("${lint_packages[@]}") python_packages+=("${lint_python_packages[@]}") ;;
    fuzz) packages+=(clang-14 libclang-rt-14-dev) ;;
    package) packages+=(dpkg-dev file) ;;
    shells) packages+=(zsh fish man-db git) ;;
    d3d12 | windows | wine) ;;
    *) say "unknown group '$group': the groups are test, lint, fuzz, package, shells, d3d12, windows and wine" && exit 2 ;;
    esac
done
apt_install "${packages[@]}"
((${#python_packages[@]} == 0)) || once pip_install "$deps/python" "${python_packages[@]}"

# Only the tests of --compiler clang need it, and older releases have none that compiles HLSL.
if [[ " $* " == *" test "* ]] && have apt-cache && apt-cache show clang-22 >/dev/null 2>&1; then
    apt_install clang-22
fi

mkdir -p build
{
    echo "# Written by scripts/setup.sh. Read it into a shell: . build/env.sh"
    prepend PATH "$PWD/build/bin"
    # Each part fetches one thing with the functions above, and prints its lines for env.sh.
    for part in scripts/setup/*.sh; do
        # shellcheck source=/dev/null
        . "$part"
    done
} >build/env.sh.new
mv build/env.sh.new build/env.sh
