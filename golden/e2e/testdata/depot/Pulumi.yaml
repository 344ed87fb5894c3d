# main.tf, or ../depot-old/main.tf, for the statically bridged package.
name: store
runtime: yaml
resources:
  tools:
    type: depot:storage:Crate
    # The name is left out: the package must keep the stored one, not make up another.
    properties:
      sizeGb: 10
      zones: [north, south]
      sealed: false
      seed: only-at-creation
      retention: { lockMode: strict }
      rules:
        - { fromPort: 443, cidrBlock: 10.0.0.0/8 }
        - { fromPort: 22 }
  hello:
    type: depot:compute:Script
    properties:
      name: hello
      code: { "fn::fileAsset": hello.sh }
    options:
      ignoreChanges: []
