include "root" { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../modules//crate" }
dependency "shelf" { config_path = "../shelf" }
inputs = { name = "box-on-${dependency.shelf.outputs.name}" }
