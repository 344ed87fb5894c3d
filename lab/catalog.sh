#!/usr/bin/env bash
# Regenerates providers/catalog from the pinned providers and SDKs. See docs/providers.md.
#
#   lab/catalog.sh               every provider
#   lab/catalog.sh PROVIDER...   only these, such as aws or random
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
lab=${TFSTATE2PULUMI_LAB:-$HOME/.cache/tfstate2pulumi/lab}
generator=$lab/bin/cataloggen

require_command() {
	command -v "$1" >/dev/null && return
	echo "lab/catalog.sh: $1 is not on PATH, and is required to $2" >&2
	exit 1
}

# install_provider NAME VERSION
# Skips a provider that the main or catalog conda environment already contains.
install_provider() {
	local prefix=$lab/conda/catalog verb=create environment
	for environment in main catalog; do
		compgen -G "$lab/conda/$environment/conda-meta/terraform-provider-$1-$2-*.json" >/dev/null && return
	done
	require_command micromamba "install the providers from conda-forge"
	[[ -d $prefix/conda-meta ]] && verb=install
	echo "installing terraform-provider-$1 $2" >&2
	micromamba "$verb" --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
		"terraform-provider-$1==$2"
}

# fetch_sdk PACKAGE@VERSION TARBALL
fetch_sdk() {
	[[ -f $lab/npm/$2 ]] && return
	require_command npm "fetch the Pulumi SDKs"
	echo "fetching $1" >&2
	npm pack --silent --ignore-scripts --pack-destination "$lab/npm" "$1" >/dev/null
}

require_command go "build the generator"
mkdir -p "$lab/bin" "$lab/npm"
go -C "$root" build -o "$generator" ./internal/cataloggen
pins=$("$generator" -list "$@")

while read -r -u 3 name version sdk tarball; do
	install_provider "$name" "$version"
	[[ $sdk != @* ]] || fetch_sdk "$sdk" "$tarball"
done 3<<<"$pins"

exec "$generator" -lab "$lab" -out "$root/providers/catalog" "$@"
