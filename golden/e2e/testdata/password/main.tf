terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

resource "random_password" "db" {
  length  = 24
  special = false
}

output "password" {
  value     = random_password.db.result
  sensitive = true
}
