terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}

variable "path" {}

resource "local_file" "note" {
  filename = var.path
  content  = "first"
}
