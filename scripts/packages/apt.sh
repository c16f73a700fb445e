# shellcheck shell=bash
# Debian's packages, for scripts/setup.

apt_as_root() {
  local command=(env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@")
  ((EUID == 0)) || command=(sudo "${command[@]}")
  "${command[@]}"
}

apt_needs_no_password() { ((EUID == 0)) || sudo --non-interactive true &> /dev/null; }

apt_has() {
  local package
  for package; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2> /dev/null |
      grep -qx installed || return
  done
}

# Not every release of Debian and Ubuntu has both LLVMs.
apt_offers() {
  type -P apt-get > /dev/null && apt_as_root update &&
    apt-get --simulate install --no-install-recommends "$@" &> /dev/null
}

apt_install() {
  local package missing=()
  for package; do
    apt_has "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing ${missing[*]}"
  apt_as_root update
  apt_as_root install --yes --no-install-recommends "${missing[@]}"
}

# usage: apt_unpack PACKAGE PREFIX FOLDER...
apt_unpack() (
  local package=$1 prefix=$2
  shift 2
  echo "Unpacking $* of $package"
  cd "$(mktemp -d)" || exit
  trap 'rm -rf "$PWD"' EXIT
  apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$package"
  dpkg-deb --fsys-tarfile ./*.deb | tar -x -C "$prefix" --strip-components=2 "${@/#/./usr/}"
)
