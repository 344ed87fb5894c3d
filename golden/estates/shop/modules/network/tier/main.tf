terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "vpc_id" { type = string }
variable "cidrs" { type = map(string) }
variable "public" { type = bool }
variable "gateway_id" {
  type    = string
  default = null
}
variable "tags" { type = map(string) }

data "aws_region" "current" {}

resource "aws_subnet" "this" {
  for_each = var.cidrs

  vpc_id            = var.vpc_id
  cidr_block        = each.value
  availability_zone = format("%s%s", data.aws_region.current.region, each.key)
  tags              = merge(var.tags, { Name = join("-", [var.name, each.key]) })
}

resource "aws_route_table" "this" {
  count = var.public ? 1 : 0

  vpc_id = var.vpc_id
  tags   = merge(var.tags, { Name = var.name })
}

resource "aws_route" "internet" {
  count = length(aws_route_table.this)

  route_table_id         = aws_route_table.this[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = var.gateway_id
}

resource "aws_route_table_association" "this" {
  for_each = { for zone, subnet in aws_subnet.this : zone => subnet.id if var.public }

  subnet_id      = each.value
  route_table_id = aws_route_table.this[0].id
}

output "subnet_ids" { value = [for subnet in aws_subnet.this : subnet.id] }
