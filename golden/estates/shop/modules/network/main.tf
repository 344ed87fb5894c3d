terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "create" {
  type    = bool
  default = true
}
variable "name" { type = string }
variable "cidr" { type = string }
variable "secondary_cidrs" {
  type    = list(string)
  default = []
}
variable "instance_tenancy" {
  type    = string
  default = null
}
variable "enable_dns_hostnames" {
  type    = bool
  default = null
}
variable "enable_dns_support" {
  type    = bool
  default = null
}
variable "tiers" {
  type = map(object({
    zones  = list(string)
    offset = number
    public = optional(bool, false)
    tags   = optional(map(string), {})
  }))
}
variable "tags" {
  type    = map(string)
  default = {}
}

locals {
  # Subnets wait for the secondary blocks, if there are any.
  vpc_id     = try(aws_vpc_ipv4_cidr_block_association.this[0].vpc_id, aws_vpc.this[0].id, "")
  any_public = anytrue([for tier in values(var.tiers) : tier.public])
}

resource "aws_vpc" "this" {
  count = var.create ? 1 : 0

  cidr_block           = var.cidr
  instance_tenancy     = var.instance_tenancy
  enable_dns_hostnames = var.enable_dns_hostnames
  enable_dns_support   = var.enable_dns_support
  tags                 = merge({ Name = var.name }, var.tags)
}

resource "aws_vpc_ipv4_cidr_block_association" "this" {
  count = var.create ? length(var.secondary_cidrs) : 0

  vpc_id     = aws_vpc.this[0].id
  cidr_block = element(var.secondary_cidrs, count.index)
}

resource "aws_internet_gateway" "this" {
  count = var.create && local.any_public ? 1 : 0

  vpc_id = local.vpc_id
  tags   = merge({ Name = var.name }, var.tags)
}

module "tier" {
  source   = "./tier"
  for_each = { for name, tier in var.tiers : name => tier if var.create }

  name       = "${var.name}-${each.key}"
  vpc_id     = local.vpc_id
  public     = each.value.public
  gateway_id = one(aws_internet_gateway.this[*].id)
  cidrs      = { for i, zone in each.value.zones : zone => cidrsubnet(var.cidr, 8, each.value.offset + i) }
  tags       = merge(var.tags, each.value.tags, { Tier = title(each.key) })
}

output "vpc_id" { value = try(aws_vpc.this[0].id, null) }
output "cidr" { value = try(aws_vpc.this[0].cidr_block, null) }
output "subnet_ids" { value = { for name, tier in module.tier : name => tier.subnet_ids } }
