terraform {
  required_providers {
    random    = { source = "registry.terraform.io/hashicorp/random" }
    cloudinit = { source = "registry.terraform.io/hashicorp/cloudinit" }
  }
}

resource "random_password" "db" {
  length           = 24
  min_special      = 4
  override_special = "<&\"'"
}

# Its output is not sensitive, so nothing below it is marked.
resource "terraform_data" "relay" {
  input = random_password.db.result
}

locals {
  settings = templatefile("settings.tftpl", { password = terraform_data.relay.output })
}

data "cloudinit_config" "boot" {
  part {
    content = yamlencode({ write_files = [{ content = base64encode(local.settings) }] })
  }
}

resource "random_pet" "server" {
  keepers = {
    settings = local.settings
    url      = "postgres://app:${urlencode(terraform_data.relay.output)}@db/app"
    boot     = data.cloudinit_config.boot.rendered
    size     = "in-the-clear"
  }
}

resource "terraform_data" "restart" {
  triggers_replace = [local.settings]
}

output "login" {
  value     = random_password.db.result
  sensitive = true
}

output "settings" {
  value = local.settings
}
