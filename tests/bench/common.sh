# shellcheck shell=bash
# Sourced by the benchmarks beside it: builds clport, puts it on PATH and makes a scratch folder.

# shellcheck source=ci/build.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../ci/build.sh"
"$root/ci/install" bench peers
"$root/ci/start" --version >&2
PATH=$build/bin:$PATH
scratch=$(mktemp --directory)
trap 'rm -rf "$scratch"' EXIT
# clport's caches and pocl's both live here, so removing it makes the next run cold.
export XDG_CACHE_HOME=$scratch/cache

# Prints the folder of darktable's kernels, unpacked from its package without installing it.
darktable_kernels() {
  (cd "$scratch" && apt-get download -qq darktable 2>/dev/null && dpkg --extract darktable_*.deb darktable)
  echo "$scratch/darktable/usr/share/darktable/kernels"
}
