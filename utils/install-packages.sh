#!/usr/bin/env bash
# Installs those of the named Debian packages that are missing, through sudo unless run as root.
set -euo pipefail

if ! command -v dpkg-query >/dev/null; then
  echo "error: this script needs Debian's package tools. Install the equivalents of" \
    "$*, then run: cmake -G Ninja -B build && ninja -C build" >&2
  exit 1
fi

missing=()
for package in "$@"; do
  if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>&1 | sort -u) != installed ]]; then
    missing+=("$package")
  fi
done
((${#missing[@]})) || exit 0

echo "Installing ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q)
((EUID == 0)) || apt=(sudo "${apt[@]}")
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
