LAB ?= $(or $(TFSTATE2PULUMI_LAB),$(HOME)/.cache/tfstate2pulumi/lab)
export TFSTATE2PULUMI_LAB := $(LAB)
TOOLS := $(LAB)/conda/main/bin

.PHONY: build test lint lab e2e e2e-published census bench fuzz catalog release-check

build:
	go build -buildvcs=auto -ldflags '-s -w' -o tfstate2pulumi ./cmd/tfstate2pulumi

test:
	go test ./...

# golangci-lint caches findings by content but with absolute paths, so a second checkout
# would get the first one's findings, whose paths match no exclusion. Each checkout has its own cache.
lint: export GOLANGCI_LINT_CACHE := $(abspath $(LAB))/lint-cache$(CURDIR)
lint:
	lab/install.sh conda
	go build ./...
	go vet -tags e2e ./...
	$(TOOLS)/golangci-lint run

lab:
	lab/install.sh
	lab/azurite.sh
	lab/node.sh
	lab/chromium.sh

e2e: lab
	go test -tags e2e -count 1 -timeout 45m ./golden/e2e/...

# The published static plugins are in no package registry, so this target uses those installed in PLUGINS.
PLUGINS ?= $(HOME)/.pulumi/plugins
e2e-published: lab
	go test -tags e2e -count 1 -timeout 45m -v ./golden/e2e -run TestPublished -plugins $(PLUGINS)

census: lab
	lab/install.sh census
	go test -tags e2e -count 1 -timeout 90m -v ./golden/e2e -run TestCensus -census

bench: build
	lab/install.sh
	go run ./golden/bench -product $(CURDIR)/tfstate2pulumi -lab $(LAB) $(BENCHFLAGS)

FUZZTIME ?= 20s
fuzz:
	grep -rHo --include '*_test.go' '^func Fuzz[A-Za-z0-9]*' cmd convert golden internal providers | while IFS=: read -r file function; do \
		go test -run '^$$' -fuzz "^$${function#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "./$$(dirname "$$file")" || exit; \
	done

catalog:
	lab/catalog.sh

release-check:
	lab/install.sh conda
	lab/release-check.sh
