#!/usr/bin/env bash
# Installs the real tools that the end-to-end tests drive. See docs/contributing/testing.md.
#
#   lab/install.sh [all]   everything
#   lab/install.sh conda   only conda/main: OpenTofu, the providers, moto and the linters
#   lab/install.sh census  the older providers that only `make census` requires
set -euo pipefail

sources=$(cd "$(dirname "$0")" && pwd)
lab=${TFSTATE2PULUMI_LAB:-$HOME/.cache/tfstate2pulumi/lab}

bridge_plugin_version=1.1.4
depot_plugin_version=3.1.0

exit_with_error() {
	echo "lab/install.sh: $*" >&2
	exit 1
}

# has_packages PREFIX NAME[=VERSION]...
has_packages() {
	local prefix=$1 spec
	shift
	for spec; do
		[[ $spec == *=* ]] || spec="$spec=[0-9]*"
		compgen -G "$prefix/conda-meta/${spec/=/-}-*.json" >/dev/null || return 1
	done
}

# install_conda_environment NAME [--no-deps] PACKAGE[=VERSION]...
install_conda_environment() {
	local prefix=$lab/conda/$1 verb=create flags=(--yes --quiet)
	shift
	if [[ $1 == --no-deps ]]; then
		flags+=("$1")
		shift
	fi
	has_packages "$prefix" "$@" && return
	command -v micromamba >/dev/null ||
		exit_with_error "micromamba is not on PATH, and is required to install OpenTofu, the providers and moto from conda-forge"
	[[ -d $prefix/conda-meta ]] && verb=install
	echo "installing $prefix" >&2
	micromamba "$verb" "${flags[@]}" --prefix "$prefix" --override-channels --channel conda-forge "$@"
}

# build_go_program MODULE PACKAGE TARGET [LINKER_FLAGS]
# The go command does not link again when the target is up to date.
build_go_program() {
	mkdir -p "$(dirname "$lab/$3")"
	go -C "$sources/$1" build -buildvcs=false -ldflags "-s -w ${4:-}" -o "$lab/$3" "$2"
}

get_pinned_version() { go -C "$sources/$1" list -m -f '{{.Version}}' "$2"; }

install_main_environment() {
	install_conda_environment main opentofu=1.11.5 moto=5.1.22 flask flask-cors \
		golangci-lint=2.12.2 terragrunt=1.0.6 goreleaser=2.11.2 \
		terraform-provider-{aws=6.46.0,google=7.33.0,azurerm=4.74.0} \
		terraform-provider-{random=3.9.0,tls=4.3.0,time=0.14.0,null=3.2.3,local=2.5.2,cloudinit=2.4.0,archive=2.8.0}
}

install_old_releases() {
	install_conda_environment old terraform-provider-{aws=5.100.0,google=7.9.0,random=3.1.0}
	install_conda_environment old-pulumi pulumi-core=3.125.0
	install_conda_environment tf011 terraform=0.11.14
	# These packages depend on a later Terraform, but their binaries also support 0.11.
	install_conda_environment tf011-providers --no-deps terraform-provider-{random=2.2.1,null=2.1.2}
}

install_pulumi() {
	local pulumi=github.com/pulumi/pulumi yaml=github.com/pulumi/pulumi-yaml
	local bridge=github.com/pulumi/pulumi-terraform-bridge/v3/dynamic
	[[ -d $lab/pulumi-plugins ]] || echo "building Pulumi and its plugins: about ten minutes the first time" >&2
	build_go_program cli $pulumi/pkg/v3/cmd/pulumi bin/pulumi \
		"-X $pulumi/sdk/v3/go/common/version.Version=$(get_pinned_version cli $pulumi/pkg/v3)"
	build_go_program cli ./host bin/pulumi-language-nodejs
	ln -sf pulumi-language-nodejs "$lab/bin/pulumi-language-python"
	build_go_program plugins $yaml/cmd/pulumi-language-yaml bin/pulumi-language-yaml \
		"-X $yaml/pkg/version.Version=$(get_pinned_version plugins $yaml)"
	build_go_program plugins $bridge \
		pulumi-plugins/resource-terraform-provider-v$bridge_plugin_version/pulumi-resource-terraform-provider \
		"-X $bridge/version.version=v$bridge_plugin_version"
}

install_test_provider() {
	local release platform
	platform=$(go env GOOS)_$(go env GOARCH)
	for release in 1.0.0 2.0.0; do
		build_go_program plugins ./cmd/terraform-provider-depot \
			"terraform-plugins/example.com/lab/depot/$release/$platform/terraform-provider-depot_v$release" \
			"-X main.release=$release"
	done
	build_go_program plugins ./cmd/pulumi-resource-depot \
		pulumi-plugins/resource-depot-v$depot_plugin_version/pulumi-resource-depot
}

case ${1:-all} in
conda)
	install_main_environment
	;;
census)
	install_conda_environment census terraform-provider-{google=6.49.2,azurerm=3.62.1}
	;;
all)
	command -v go >/dev/null || exit_with_error "go is not on PATH, and is required to build Pulumi and its plugins"
	install_main_environment
	install_conda_environment languages nodejs=22.22.3 ruff=0.16.9
	install_old_releases
	install_pulumi
	install_test_provider
	;;
*)
	echo "usage: lab/install.sh [conda|census|all]" >&2
	exit 2
	;;
esac
