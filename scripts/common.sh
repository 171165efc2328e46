# shellcheck shell=bash
# Sourced by the other scripts: changes to the project's root and finds or installs tools.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
conda_prefix=$PWD/build-conda
toolchain_prefix=$PWD/build-toolchain

log_message() { printf '%s\n' "$*" >&2; }
has_command() { command -v "$1" >/dev/null; }

# Whether this user may install Debian packages. Asking sudo without the right would be reported
# to a cluster's administrators, so the groups decide.
can_install() {
  has_command apt-get && [[ ! -d $conda_prefix ]] &&
    { ((EUID == 0)) || { has_command sudo && id -nG | grep -qwE 'sudo|admin'; }; }
}

# Installs those of the named Debian packages that are missing.
install_packages() {
  local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  log_message "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq >&2 || log_message "Some package lists could not be updated; trying with the others"
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# The linters and the browser driver of the report's page.
install_node_packages() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --prefer-offline --loglevel=error >&2
}

# Puts the conda environment or the toolchain first on the search paths, if scripts/configure has installed one.
use_local_environment() {
  local prefix=$toolchain_prefix
  if [[ -d $conda_prefix ]]; then
    prefix=$conda_prefix
    export CMAKE_PREFIX_PATH=$prefix PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  fi
  [[ ! -d $prefix ]] || export PATH=$prefix/bin:$PATH
  [[ ! -x $prefix/bin/g++ ]] || export CC=$prefix/bin/gcc CXX=$prefix/bin/g++
}

# The flag that makes Clang use this GCC's standard library, and not an older one in /usr.
get_clang_gcc_flag() { echo "--gcc-install-dir=$(dirname "$("${CXX:-g++}" -print-libgcc-file-name)")"; }

# The Python that the package in build/python is built for, and tested and type-checked with.
get_package_python() {
  if [[ -d $conda_prefix ]]; then echo "$conda_prefix/bin/python"; else echo "$toolchain_prefix/python/bin/python"; fi
}

has_build_option() { grep -qx "$1:BOOL=ON" build/CMakeCache.txt; }

# The Python that has the packages which these scripts install.
get_project_python() {
  if can_install; then echo /usr/bin/python3; else command -v python3; fi
}

use_local_environment
