name: box
runtime: yaml
resources:
  shelf:
    type: pulumi:pulumi:StackReference
    properties: { name: organization/shelf/live }
  this:
    type: depot:storage:Crate
    properties:
      name: box-on-${shelf.outputs["name"]}
      sizeGb: 1
    options: { protect: true, deleteBeforeReplace: true }
outputs:
  name: ${this.id}
