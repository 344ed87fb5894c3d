version: "2"

run:
  build-tags: [e2e]
  timeout: 20m

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tfstate2pulumi/tfstate2pulumi]

linters:
  default: standard
  enable: [bodyclose, errorlint, forbidigo, gocritic, gosec, misspell, nolintlint, revive, unconvert, unparam]
  settings:
    errcheck:
      check-type-assertions: true
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|print|println|os\.Exit|log\.(Fatal|Print).*)$
          msg: only commands print or exit
    gosec:
      # Reading the files and running the programs that the user names is the product's job.
      excludes: [G204, G304, G702, G703, G704]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^cmd/|^internal/cataloggen/(catalogdiff/)?main\.go|^golden/bench/|_test\.go$)
        linters: [forbidigo]
      - path: (_test\.go$|^golden/|^golden/testkit/)
        linters: [gosec]
