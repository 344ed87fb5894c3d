#!/usr/bin/env bash
# Builds the release of the last commit for three systems, then converts a sample
# outside the checkout: with each Linux archive, and with `go install` from a clone.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
lab=${TFSTATE2PULUMI_LAB:-$HOME/.cache/tfstate2pulumi/lab}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git clone --quiet "file://$checkout" "$work/clone"
cd "$work/clone"
cp golden/estates/vpn/terraform.tfstate "$work/sample.tfstate"
GOBIN=$work/installed go install ./cmd/tfstate2pulumi

host=$(go env GOOS)_$(go env GOARCH)
sed "s/targets: .*/targets: [$host, darwin_arm64, windows_amd64]/" .goreleaser.yaml >"$work/three.yaml"
"$lab/conda/main/bin/goreleaser" release --snapshot --config "$work/three.yaml" --parallelism 1 --timeout 60m

cd dist
sha256sum --check checksums.txt
ls tfstate2pulumi_*_darwin_arm64.tar.gz tfstate2pulumi_*_windows_amd64.zip pulumi-tool-tfstate2pulumi-v*-windows-amd64.tar.gz
mkdir "$work/unpacked"
tar -xzf tfstate2pulumi_*_"$host".tar.gz -C "$work/unpacked"
tar -xzf pulumi-tool-tfstate2pulumi-v*-"${host/_/-}".tar.gz -C "$work/unpacked"

cd "$work"
rm -rf clone
size=$(stat --format %s unpacked/tfstate2pulumi)
echo "the stripped binary has $size bytes"
((size < 100000000))
for binary in installed/tfstate2pulumi unpacked/tfstate2pulumi unpacked/pulumi-tool-tfstate2pulumi; do
	# With an empty environment, neither CLI can be found.
	env -i PULUMI_CONFIG_PASSPHRASE=sample "$binary" convert sample.tfstate --project vpn --stack dev --out checkpoint.json 2>summary.txt
	grep 'Converted 19 instances' summary.txt
	grep --quiet 'aws:ec2/vpc:Vpc::main' checkpoint.json
	rm checkpoint.json
done
