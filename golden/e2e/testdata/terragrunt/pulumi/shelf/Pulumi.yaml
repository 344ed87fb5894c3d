name: shelf
runtime: yaml
resources:
  this:
    type: depot:storage:Crate
    properties: { name: shelf, sizeGb: 1 }
    options: { protect: true, deleteBeforeReplace: true }
outputs:
  name: ${this.id}
