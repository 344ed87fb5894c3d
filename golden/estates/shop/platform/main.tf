terraform {
  required_providers {
    aws    = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
    random = { source = "registry.terraform.io/hashicorp/random", version = "3.9.0" }
  }
}

variable "region" {
  type    = string
  default = "us-east-1"
}
variable "cost_center" { type = string }
variable "cidr" { type = string }
variable "private_zones" { type = list(string) }
variable "office_cidrs" {
  type    = map(string)
  default = {}
}
variable "web_description" {
  type    = string
  default = "Web servers"
}
variable "database_password_generation" {
  type    = number
  default = 1
}
variable "api_token" {
  type      = string
  sensitive = true
}
variable "api_token_version" {
  type    = number
  default = null
}

provider "aws" {
  region = var.region

  default_tags {
    tags = local.tags
  }
}

locals {
  name = "shop-${terraform.workspace}"
  tags = { Environment = terraform.workspace, CostCenter = var.cost_center }
}

module "network" {
  source = "../modules/network"

  name = local.name
  cidr = var.cidr
  tiers = {
    public  = { zones = ["a", "b"], offset = 0, public = true }
    private = { zones = var.private_zones, offset = 10, tags = { Internal = true } }
  }
}

module "web_group" {
  source = "../modules/security-group"

  name         = "${local.name}-web"
  description  = var.web_description
  vpc_id       = module.network.vpc_id
  egress_cidrs = [module.network.cidr, ""]
  ingress = merge(
    {
      https  = { port = 443, cidr = "0.0.0.0/0" }
      gossip = { port = 7000, to_port = 7010, cidr = module.network.cidr, description = "Between the servers" }
    },
    { for office, cidr in var.office_cidrs : "ssh-${office}" => { port = 22, cidr = cidr, description = "SSH from ${title(office)}" } },
  )
}

moved {
  from = module.security_group
  to   = module.web_group
}

# JSON escapes each of these special characters, so the secret does not hold the password's own text.
resource "random_password" "database" {
  length           = 20
  min_special      = 2
  override_special = "<>&"
  keepers          = { generation = var.database_password_generation }
}

module "database_secret" {
  source = "../modules/secret"

  name                    = "${local.name}/database"
  recovery_window_in_days = 0
  value                   = jsonencode({ username = "shop", password = random_password.database.result, port = 5432 })
}

resource "random_password" "session" {
  length  = 32
  special = false
}

moved {
  from = random_password.cookie
  to   = random_password.session
}

# The files determine this write-only value.
module "api_token" {
  source = "../modules/parameter"

  path          = [local.name, "api-token"]
  value         = var.api_token
  value_version = var.api_token_version
}

ephemeral "random_password" "signing_key" {
  length = 24
}

# Nothing determines this one.
module "signing_key" {
  source = "../modules/parameter"

  path        = [local.name, "signing-key"]
  description = "Signs the links in emails"
  value       = ephemeral.random_password.signing_key.result
}

output "subnet_ids" { value = module.network.subnet_ids }
output "web_group_id" { value = module.web_group.id }
output "database_secret_arn" { value = module.database_secret.arn }
output "parameter_arns" { value = [module.api_token.arn, module.signing_key.arn] }
output "session_key" {
  value     = random_password.session.result
  sensitive = true
}
