terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "path" { type = list(string) }
variable "description" {
  type    = string
  default = null
}
variable "tier" {
  type    = string
  default = null
}
variable "value" {
  type      = string
  ephemeral = true
}
variable "value_version" {
  type    = number
  default = null
}

resource "aws_ssm_parameter" "this" {
  name             = "/${join("/", var.path)}"
  description      = var.description
  tier             = var.tier
  type             = "SecureString"
  value_wo         = var.value
  value_wo_version = coalesce(var.value_version, 1)
}

output "arn" { value = aws_ssm_parameter.this.arn }
