terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random", configuration_aliases = [random.other] }
  }
}

variable "seed" {}

resource "random_uuid" "here" { keepers = { seed = var.seed } }
resource "random_uuid" "there" { provider = random.other }
