# Every form of link. A keeper's change replaces its resource, so a preview shows any value that differs.
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "token" {
  default   = "token-from-a-variable"
  sensitive = true
}

variable "generation" { default = "first" }

data "terraform_remote_state" "upstream" {
  backend = "local"
  config  = { path = "upstream.tfstate.json" }
}

locals {
  upstream = data.terraform_remote_state.upstream.outputs
}

resource "random_password" "login" {
  length           = 24
  min_special      = 6
  override_special = "\"<&\\$"
  keepers          = { generation = var.generation }
}

resource "random_id" "release" {
  byte_length = 8
  keepers     = { generation = var.generation }
}

resource "random_integer" "large" {
  min = 10000000
  max = 20000000
}

resource "random_integer" "small" {
  min = 2
  max = 3
}

resource "random_shuffle" "order" {
  input = ["a", "b", "c"]
}

resource "random_shuffle" "again" {
  input = random_shuffle.order.result
}

resource "random_pet" "numbers" {
  length = random_integer.small.result
  keepers = {
    whole = random_integer.large.result
    large = "${random_integer.large.result} bytes"
    small = "$${port}:${random_integer.small.result}"
    first = random_shuffle.order.result[0]
  }
}

resource "random_pet" "document" {
  keepers = {
    json = jsonencode({ password = random_password.login.result, "fn::join" = [], none = null, size = random_integer.large.result })
  }
}

resource "random_pet" "encoded" {
  keepers = { base64 = base64encode("Bearer ${var.token} for ${random_id.release.hex}") }
}

resource "random_pet" "frozen" {
  keepers = { upper = upper(random_shuffle.order.result[0]) }
}

resource "random_pet" "settings" {
  keepers = {
    account = local.upstream.account
    url     = "https://${local.upstream.label}:${local.upstream.port}"
    pin     = local.upstream.pin
    subnets = join(",", local.upstream.subnets)
  }
}

resource "terraform_data" "revision" {
  input = { generation = var.generation, label = local.upstream.label, token = var.token }
}

resource "terraform_data" "copy" {
  input = terraform_data.revision.output.generation
}

resource "terraform_data" "both" {
  input            = "unchanged"
  triggers_replace = [random_integer.small.result, local.upstream.account]
  lifecycle { replace_triggered_by = [random_id.release.hex] }
}

resource "random_pet" "by_resource" {
  lifecycle { replace_triggered_by = [terraform_data.revision] }
}

resource "random_pet" "by_other" {
  lifecycle { replace_triggered_by = [random_shuffle.order, random_shuffle.order.result] }
}

output "address" { value = "${random_pet.numbers.id}:${local.upstream.port}" }
