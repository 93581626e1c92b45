# shellcheck shell=bash
# What the scripts share: the packages the project needs, and how build/ is configured.
# Sourcing this file moves to the root of the checkout.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd -P)
cd "$root" || exit

# Each entry is DEBIAN_PACKAGE:PROBE. The probe, a command or a <header>, recognises the package on other systems.
build_packages=(
    'g++:c++'
    'cmake:cmake'
    'ninja-build:ninja'
    'ccache:ccache'
    'pkg-config:pkg-config'
    'libcli11-dev:<CLI/Version.hpp>'
    'libfmt-dev:<fmt/core.h>'
    'nlohmann-json3-dev:<nlohmann/json.hpp>'
    'libabsl-dev:<absl/base/config.h>'
    'libhwy-dev:<hwy/base.h>'
    'libbdd-dev:<bdd.h>'
    'libcadical-dev:<cadical.hpp>'
    'libcpp-httplib-dev:<httplib.h>'
    'libedit-dev:<histedit.h>'
    'libgmp-dev:<gmpxx.h>'
    'libgraphviz-dev:<graphviz/cgraph.h>'
    'libopenmpi-dev:mpicc'
    'libpugixml-dev:<pugixml.hpp>'
    'libutfcpp-dev:<utf8cpp/utf8.h>'
    'libxxhash-dev:<xxhash.h>'
    'libz3-dev:<z3++.h>'
)
# Node.js often comes from elsewhere, and Debian's would then be a second one.
command -v npm >/dev/null || build_packages+=('nodejs:node' 'npm:npm')
test_packages=(
    "${build_packages[@]}"
    'libgtest-dev:<gtest/gtest.h>'
    'libgmock-dev:<gmock/gmock.h>'
    'python3:python3'
    'graphviz:dot'
    'iproute2:ip'
    'spin:spin'
    'z3:z3'
    'chromium:chromium'
    'neovim:nvim'
    'man-db:man'
    'zsh:zsh'
    'fish:fish'
)
# shellcheck disable=SC2034
lint_packages=(
    "${test_packages[@]}"
    'clang-format-19:clang-format-19'
    'clang-tidy-19:clang-tidy-19'
    'libclang-rt-19-dev:clang-tidy-19'
    'mypy:mypy'
)

has_command() { command -v "$1" >/dev/null; }

is_debian_12() { grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release; }

probe() {
    case $1 in
        '<'*) printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 ;;
        *) has_command "$1" ;;
    esac
}

install_missing() {
    local installed package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    # dpkg-query fails when it has never heard of a package, which only means that it is missing.
    installed=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "${@%%:*}" 2>/dev/null) || true
    for package in "${@%%:*}"; do
        grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if [[ $(id -u) != 0 ]]; then
        if ! has_command sudo; then
            echo "Packages are missing and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo "${as_root[@]}")
    fi
    echo "Installing with apt-get: ${missing[*]}" >&2
    # An unrelated package source that is down must not stop the installation.
    "${as_root[@]}" apt-get -qq update >&2 || true
    "${as_root[@]}" apt-get -qq -y -o DPkg::Lock::Timeout=300 --no-install-recommends install "${missing[@]}" >&2
}

name_missing() {
    local entry missing=()
    for entry; do
        probe "${entry#*:}" || missing+=("${entry%%:*}")
    done
    ((${#missing[@]})) || return 0
    echo "These Debian packages, or this system's equivalents, seem to be missing: ${missing[*]}" >&2
    echo "They are installed automatically only on Debian 12. Going on, in case they are somewhere else." >&2
}

# require ENTRY...: installs the missing packages on Debian 12, and names them elsewhere.
require() {
    if is_debian_12; then
        install_missing "$@"
    else
        name_missing "$@"
    fi
}

# is_configured FOLDER NAME=VALUE...: whether CMake's cache already holds all these settings.
is_configured() {
    local setting
    [[ -f $1/CMakeCache.txt ]] || return 1
    for setting in "${@:2}"; do
        [[ $(sed -n "s/^${setting%%=*}:[A-Z]*=//p" "$1/CMakeCache.txt") == "${setting#*=}" ]] || return 1
    done
}

# configure FOLDER [NAME=VALUE]...: runs CMake unless the folder has these settings already. Settings that are not
# named keep their value, so the scripts can take turns without causing a rebuild. LOCKSTEP_WERROR and LOCKSTEP_UNITY,
# ON or OFF in the environment, set the options of those names; the second is ON otherwise.
configure() {
    local folder=$1 launcher='' settings=(CMAKE_BUILD_TYPE=Release "LOCKSTEP_UNITY=${LOCKSTEP_UNITY:-ON}" "${@:2}")
    if has_command ccache; then
        # With relative paths and the working directory left out of the hash, all checkouts share their objects.
        launcher="env;CCACHE_BASEDIR=$root;CCACHE_NOHASHDIR=1;ccache"
    fi
    settings+=("CMAKE_CXX_COMPILER_LAUNCHER=$launcher")
    if [[ -n ${LOCKSTEP_WERROR:-} ]]; then
        settings+=("LOCKSTEP_WERROR=$LOCKSTEP_WERROR")
    fi

    # The cache of a moved or copied checkout still points at the old sources.
    if ! is_configured "$folder" "CMAKE_HOME_DIRECTORY=$root" CMAKE_GENERATOR=Ninja; then
        rm -rf "$folder/CMakeCache.txt" "$folder/CMakeFiles"
    fi
    if [[ ! -f $folder/build.ninja ]] || ! is_configured "$folder" "${settings[@]}"; then
        cmake -S "$root" -B "$root/$folder" -G Ninja --log-level=WARNING "${settings[@]/#/-D}"
    fi
}
