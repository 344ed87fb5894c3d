# The program is inline, in edge_test.go: YAML cannot declare components.
name: edge
runtime: go
