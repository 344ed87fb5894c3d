terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

# Every workspace has the same arguments, so one program previews clean over any of them.
resource "random_id" "volume" { byte_length = 8 }

resource "random_password" "db" {
  length  = 24
  special = false
}

resource "random_pet" "name" {}

output "volume" { value = random_id.volume.id }
output "greeting" { value = "Hello, ${random_pet.name.id}" }
