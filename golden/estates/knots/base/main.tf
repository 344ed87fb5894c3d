# All that makes a generated program hard to write, with providers that need no cloud.
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

provider "random" { alias = "second" }

variable "name" {
  description = "Ends a comment with */ or \"\"\", and has\na second line."
  type        = string
}
variable "size" {
  description = "How many members each pool has."
  type        = number
}
variable "ratio" { type = number }
variable "tags" { type = map(string) }
variable "pools" { type = map(object({ length = number, motto = optional(string) })) }
variable "with_audit" { type = bool }
variable "audit_level" { default = "low" }
variable "token" {
  type      = string
  sensitive = true
}
variable "labels" {
  type      = map(string)
  sensitive = true
}

locals {
  prefix = "${var.name}-${terraform.workspace}"
  tags   = merge(var.tags, { cost_center = "007", "a-b" = "c" })
}

resource "random_password" "default" {
  length           = 24
  min_special      = 8
  override_special = "<>&\"\\"
  keepers          = { generation = "1" }
}

resource "terraform_data" "lambda" {
  input = jsonencode({ password = random_password.default.result, port = 5432, "10" = "ten", "9" = "nine" })
}

resource "random_id" "stack" {
  byte_length = 4
  keepers     = merge(local.tags, { Name = local.prefix })
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [keepers["a-b"]]
  }
}

resource "terraform_data" "texts" {
  input = {
    script  = "#!/bin/sh\necho \"$${HOME}\" `id` \\n {${random_id.stack.hex}} '''\"\"\"\n\ttrailing  \nfor ${local.prefix}\""
    encoded = base64encode("#!/bin/sh\necho ${random_id.stack.hex}\nexit 0\n")
    policy  = "{\n  \"Version\": \"1\",\n  \"Resource\": [\n    \"${random_id.stack.hex}/*\"\n  ]\n}\n"
    odd     = "\r\u0000\u2028 Zoë 日本 😀"
    ratio   = var.ratio
    numbers = [1, -2.5, 1e21]
  }
  lifecycle { replace_triggered_by = [random_id.stack.hex] }
}

resource "random_pet" "secret" {
  keepers = merge(var.labels, { token = var.token })
}

resource "random_pet" "numbered" {
  for_each = toset(["10", "9", "b"])
  prefix   = "n${each.key}"
}

resource "random_integer" "audit" {
  count   = var.with_audit ? 1 : 0
  min     = 1
  max     = 99
  keepers = { level = var.audit_level }
}

resource "random_pet" "audit" {
  count  = var.with_audit ? 1 : 0
  prefix = "audit-${random_integer.audit[0].result}"
}

module "class" {
  source   = "../modules/pool"
  for_each = var.pools
  name     = "${local.prefix}-${each.key}"
  size     = var.size
  length   = each.value.length
  motto    = each.value.motto
  tags     = local.tags
}

module "left" {
  source = "../modules/peer"
  other  = module.right.id
}

module "right" {
  source     = "../modules/peer"
  providers  = { random = random.second }
  other      = module.left.id
  depends_on = [random_pet.numbered]
}

module "either" {
  source    = "../modules/either"
  providers = { random = random, random.other = random.second }
  seed      = try(random_pet.audit[0].id, "none")
}

output "class" {
  description = "The members of each pool."
  value       = { for key, pool in module.class : key => pool.members }
}
output "stack-id" { value = random_id.stack.hex }
output "name" { value = var.name }
output "numbered" { value = [for pet in random_pet.numbered : pet.id] }
output "audit" { value = one(random_pet.audit[*].id) }
output "password" {
  value     = random_password.default.result
  sensitive = true
}
output "credentials" {
  value     = { user = "admin", password = random_password.default.result }
  sensitive = true
}
