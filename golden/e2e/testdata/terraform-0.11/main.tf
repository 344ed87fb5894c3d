# Terraform 0.11's own syntax.
resource "random_string" "suffix" {
  length  = 6
  special = false
}

resource "random_id" "node" {
  count       = 2
  byte_length = 4
  keepers     = { "suffix.value" = "${random_string.suffix.result}" }
}

resource "random_shuffle" "zones" { input = ["a", "b", "c"] }

resource "null_resource" "deploy" {
  triggers = { node = "${random_id.node.0.hex}" }
}

module "pets" { source = "./pets" }

output "nodes" { value = "${random_id.node.*.hex}" }
