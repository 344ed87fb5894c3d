#!/usr/bin/env bash
# Installs the dependencies of generated TypeScript into the lab: Pulumi's library, the compiler, Prettier, and the static SDKs for their types.
# Playwright drives the browser in which report.html is tested.
set -euo pipefail

prefix=${TFSTATE2PULUMI_LAB:-$HOME/.cache/tfstate2pulumi/lab}/node
packages=(
	@pulumi/pulumi@3.279.0 typescript@5.9.3 prettier@3.6.2 @types/node@22.19.1
	@pulumi/aws@7.31.0 @pulumi/gcp@9.25.0 @pulumi/azure@6.38.0 @pulumi/random@4.20.0 @pulumi/tls@5.4.0
	@pulumi/null@0.0.9 @pulumi/local@0.1.6 @pulumiverse/time@0.1.1 playwright-core@1.64.1
)

if [[ $(cat "$prefix/installed" 2>/dev/null) == "${packages[*]}" ]]; then
	exit 0
fi
if ! command -v npm >/dev/null; then
	echo "lab/node.sh: npm is not on PATH, and is required to install Pulumi's library for TypeScript" >&2
	exit 1
fi
echo "installing $prefix" >&2
mkdir -p "$prefix"
npm install --prefix "$prefix" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "${packages[@]}"
echo "${packages[*]}" >"$prefix/installed"
