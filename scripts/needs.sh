# Sourced by the scripts beside it: installs what is missing, and says so.
# As root, or with sudo, it uses apt. Otherwise it puts conda-forge's builds in .tools/.

root=$(CDPATH= cd -- "$(dirname -- "$0")/.." && pwd)
PATH=$PATH:$root/.tools/bin

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

can_use_apt() {
  command -v apt-get >/dev/null || return 1
  [ "$(id -u)" = 0 ] || { command -v sudo >/dev/null && sudo -v; }
}

is_installed() {
  case $1 in
    default-jdk-headless) command -v javac ;;
    maven) command -v mvn ;;
    clang-* | gcc-* | g++-* | python3 | cvise | creduce | cmake | nvcc) command -v "$1" ;;
    *) dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
  esac >/dev/null 2>&1
}

install_from_conda_forge() {
  case $1 in
    default-jdk-headless | maven) spec='openjdk=17 maven' programs='java javac mvn' ;;
    clang-[0-9]*) spec="clangxx=${1#clang-} llvm-tools=${1#clang-}" programs="clang clang++" ;;
    nvcc) spec='cuda-nvcc=13' programs=nvcc ;;
    *) echo "$1 can only be installed with apt, which needs root." >&2; exit 1 ;;
  esac
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    { echo "Installing $1 needs root for apt, or micromamba for conda-forge." >&2; exit 1; }
  echo "Installing $spec from conda-forge into $root/.tools" >&2
  "$conda" create -q -y -p "$root/.tools/$1" --override-channels -c conda-forge $spec >&2
  mkdir -p "$root/.tools/bin"
  for program in $programs; do
    case $1 in clang-*) name=$program-${1#clang-} ;; *) name=$program ;; esac
    printf '#!/bin/sh\nexec "$(dirname -- "$0")/../%s/bin/%s" "$@"\n' "$1" "$program" >"$root/.tools/bin/$name"
    chmod +x "$root/.tools/bin/$name"
  done
}

# Takes the names of Debian packages, and nvcc, which is in none of the free ones.
need() {
  missing=
  for package; do
    if is_installed "$package"; then
      continue
    elif [ "$package" = nvcc ]; then
      install_from_conda_forge nvcc
    else
      missing="$missing $package"
    fi
  done
  [ -n "$missing" ] || return 0
  if can_use_apt; then
    echo "Installing with apt:$missing" >&2
    as_root apt-get -qq update >&2
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends $missing >&2
  else
    for package in $missing; do
      is_installed "$package" || install_from_conda_forge "$package"
    done
  fi
}
