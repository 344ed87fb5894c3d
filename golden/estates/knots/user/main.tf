terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

data "terraform_remote_state" "base" {
  backend = "local"
  config  = { path = "../base/terraform.tfstate.d/${terraform.workspace}/terraform.tfstate" }
}

resource "random_pet" "reader" {
  keepers = {
    id       = "id-${data.terraform_remote_state.base.outputs["stack-id"]}"
    member   = data.terraform_remote_state.base.outputs.class["blue"][0]
    password = data.terraform_remote_state.base.outputs.password
  }
}

resource "random_shuffle" "numbered" { input = data.terraform_remote_state.base.outputs.numbered }

output "seen" { value = data.terraform_remote_state.base.outputs["stack-id"] }
