terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "use_name_prefix" {
  type    = bool
  default = true
}
variable "description" {
  type    = string
  default = null
}
variable "vpc_id" { type = string }
variable "revoke_rules_on_delete" {
  type    = bool
  default = null
}
variable "ingress" {
  type = map(object({
    port        = number
    to_port     = optional(number)
    protocol    = optional(string, "tcp")
    cidr        = optional(string)
    self        = optional(bool, false)
    description = optional(string)
  }))
  default = {}
}
variable "egress_cidrs" {
  type    = list(string)
  default = null
}

resource "aws_security_group" "this" {
  name                   = var.use_name_prefix ? null : var.name
  name_prefix            = var.use_name_prefix ? "${var.name}-" : null
  description            = var.description
  vpc_id                 = var.vpc_id
  revoke_rules_on_delete = var.revoke_rules_on_delete
  tags                   = { Name = var.name }

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_vpc_security_group_ingress_rule" "this" {
  for_each = var.ingress

  security_group_id            = aws_security_group.this.id
  description                  = each.value.description
  ip_protocol                  = each.value.protocol
  from_port                    = each.value.port
  to_port                      = coalesce(each.value.to_port, each.value.port)
  cidr_ipv4                    = each.value.cidr
  referenced_security_group_id = each.value.self ? aws_security_group.this.id : null
}

resource "aws_security_group_rule" "egress" {
  count = var.egress_cidrs != null ? 1 : 0

  security_group_id = aws_security_group.this.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = distinct(compact(var.egress_cidrs))
}

output "id" { value = aws_security_group.this.id }
