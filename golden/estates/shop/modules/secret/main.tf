terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "description" {
  type    = string
  default = null
}
variable "create_key" {
  type    = bool
  default = false
}
variable "kms_key_id" {
  type    = string
  default = null
}
variable "recovery_window_in_days" {
  type    = number
  default = null
}
variable "value" {
  type      = string
  sensitive = true
}

resource "aws_kms_key" "this" {
  count = var.create_key ? 1 : 0

  description = "Encrypts ${var.name}"
}

resource "aws_secretsmanager_secret" "this" {
  name                    = var.name
  description             = var.description
  kms_key_id              = try(aws_kms_key.this[0].arn, var.kms_key_id)
  recovery_window_in_days = var.recovery_window_in_days
}

resource "aws_secretsmanager_secret_version" "this" {
  secret_id     = aws_secretsmanager_secret.this.id
  secret_string = var.value
}

output "arn" { value = aws_secretsmanager_secret.this.arn }
