# Terraform 0.11.14 with random 2.2.1 and null 2.1.2 wrote terraform.tfstate: apply once,
# then again with -var generation=2, whose provisioner fails and leaves a deposed object.
variable "generation" {
  default = "1"
}

provider "random" {
  alias = "spare"
}

resource "random_pet" "name" {
  count = 2

  keepers = {
    "a.b" = "dotted"
  }
}

resource "random_string" "code" {
  provider = "random.spare"
  length   = 6
  special  = false
}

data "null_data_source" "facts" {}

resource "null_resource" "all" {
  depends_on = ["module.child", "data.null_data_source.facts"]

  triggers = {
    names = "${join(",", random_pet.name.*.id)}"
    first = "${random_pet.name.0.id}"
  }
}

resource "null_resource" "server" {
  triggers = {
    generation = "${var.generation}"
  }

  lifecycle {
    create_before_destroy = true
  }

  provisioner "local-exec" {
    command = "test ${var.generation} = 1"
  }
}

module "child" {
  source = "./child"
}

output "names" {
  value = ["${random_pet.name.*.id}"]
}

output "code" {
  value     = "${random_string.code.result}"
  sensitive = true
}

output "sizes" {
  value = {
    small = "1"
  }
}
