name: terraform-data
runtime: yaml
resources:
  text:
    type: pulumi:index:Stash
    properties: { input: v1 }
  object:
    type: pulumi:index:Stash
    properties:
      input: { image_tag: v1, ports: [80, 443], debug: false }
  secret:
    type: pulumi:index:Stash
    properties:
      input: { "fn::secret": hidden-input }
  triggered:
    type: pulumi:index:Stash
    properties:
      input: ${text.output}
    options:
      replacementTrigger: [first]
  bare:
    type: pulumi:index:Stash
    # As the report advises.
    properties: { input: "" }
