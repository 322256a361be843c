# shellcheck shell=bash
# Sourced by the scripts beside it. CLPORT_LLVM=19 selects that LLVM, and the folder build-llvm19.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
llvm=${CLPORT_LLVM:-16}
build=$root/build
if [[ $llvm != 16 ]]; then build=$root/build-llvm$llvm; fi

# configure [CMAKE OPTION...]
configure() {
  cmake -S "$root" --preset default -B "$build" -DCLPORT_LLVM_VERSION="$llvm" --log-level=WARNING \
    "$@" >/dev/null
}

# Standard output is left to clport, whose JSON may be piped on.
compile() {
  cmake --build "$build" --parallel "$(nproc)" "$@" >&2
}
