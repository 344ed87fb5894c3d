#!/usr/bin/env bash
# Installs Chromium, in which report.html is tested, unless it is on PATH. conda-forge has no package, so this uses Debian's.
set -euo pipefail

command -v chromium >/dev/null && exit 0
if [[ $EUID != 0 ]] || ! command -v apt-get >/dev/null; then
	echo "lab/chromium.sh: chromium is not on PATH; install your system's package of that name" >&2
	exit 1
fi
echo "installing chromium" >&2
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
