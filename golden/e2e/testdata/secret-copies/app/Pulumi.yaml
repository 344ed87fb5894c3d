name: app
runtime: yaml
resources:
  db:
    type: pulumi:pulumi:StackReference
    properties: { name: organization/db/dev }
  settings:
    type: pulumi:index:Stash
    properties: { input: "${db.outputs.settings}" }
  client:
    type: random:Pet
    properties:
      keepers: { command: "connect ${db.outputs.login}" }
