version: 2
project_name: tfstate2pulumi

builds:
  - &command
    id: command
    main: ./cmd/tfstate2pulumi
    binary: tfstate2pulumi
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
  # The same program, under the name that `pulumi plugin run` looks for.
  - <<: *command
    id: plugin
    binary: pulumi-tool-tfstate2pulumi

archives:
  - id: command
    ids: [command]
    name_template: "tfstate2pulumi_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    format_overrides:
      - { goos: windows, formats: [zip] }
  # Pulumi fetches this name, as a tar.gz on every system.
  - id: plugin
    ids: [plugin]
    name_template: "pulumi-tool-tfstate2pulumi-v{{ .Version }}-{{ .Os }}-{{ .Arch }}"

checksum:
  name_template: checksums.txt

changelog:
  disable: true
