#!/usr/bin/env bash
# Installs Azurite, Microsoft's emulator of Azure Storage, into the lab. See docs/contributing/testing.md.
set -euo pipefail

version=3.37.0
prefix=${TFSTATE2PULUMI_LAB:-$HOME/.cache/tfstate2pulumi/lab}/azurite

if grep -qs "\"version\": \"$version\"" "$prefix/node_modules/azurite/package.json"; then
	exit 0
fi
if ! command -v npm >/dev/null; then
	echo "lab/azurite.sh: npm is not on PATH, and is required to install Azurite" >&2
	exit 1
fi
echo "installing $prefix" >&2
mkdir -p "$prefix"
npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error "azurite@$version"
