terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "name" {}
variable "pool" {}

resource "random_id" "this" {
  byte_length = 4
  prefix      = "${var.name}@${var.pool}/"
}

output "id" { value = random_id.this.hex }
