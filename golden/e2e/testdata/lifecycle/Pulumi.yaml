# golden/estates/lifecycle at generation 2, ported by hand.
name: lifecycle
runtime: yaml
resources:
  server:
    type: random:Pet
    properties:
      keepers: { generation: "2" }
  built:
    type: time:Static
  release:
    type: pulumi:index:Stash
    properties:
      input: { build: 9007199254740993, tags: [a, b] }
