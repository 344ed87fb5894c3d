terraform {
  required_providers {
    depot = { source = "example.com/lab/depot", version = "2.0.0" }
  }
}

variable "name" { type = string }

resource "depot_crate" "this" {
  crate_name = var.name
  size_gb    = 1
}

output "name" { value = depot_crate.this.id }
