terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

resource "random_id" "left" { byte_length = 4 }
resource "random_id" "right" { byte_length = 4 }
resource "random_id" "long" { byte_length = 16 }
