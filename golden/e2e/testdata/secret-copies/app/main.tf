terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

data "terraform_remote_state" "db" {
  backend = "local"
  config  = { path = "../db/terraform.tfstate" }
}

resource "terraform_data" "settings" {
  input = data.terraform_remote_state.db.outputs.settings
}

resource "random_pet" "client" {
  keepers = { command = "connect ${data.terraform_remote_state.db.outputs.login}" }
}
