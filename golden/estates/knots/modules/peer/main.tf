terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "other" { description = "The ID of the other peer." }

resource "random_id" "this" { byte_length = 4 }
resource "random_pet" "link" { keepers = { other = var.other } }

output "id" {
  description = "What the other peer links to."
  value       = random_id.this.hex
}
