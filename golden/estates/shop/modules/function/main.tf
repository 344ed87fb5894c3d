terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "package" { type = string }
variable "handler" { type = string }
variable "runtime" { type = string }
variable "memory_size" {
  type    = number
  default = null
}
variable "timeout" {
  type    = number
  default = null
}
variable "tracing_mode" {
  type    = string
  default = null
}
variable "environment" {
  type    = map(string)
  default = {}
}
variable "log_retention_days" {
  type    = number
  default = null
}
variable "statements" {
  type    = any
  default = {}
}

data "aws_partition" "current" {}

data "aws_iam_policy_document" "permissions" {
  dynamic "statement" {
    for_each = var.statements

    content {
      sid       = try(statement.value.sid, replace(title(statement.key), "/[^0-9A-Za-z]/", ""))
      effect    = try(statement.value.effect, null)
      actions   = statement.value.actions
      resources = flatten([statement.value.resources])
    }
  }
}

resource "aws_iam_role" "this" {
  name_prefix = "${substr(var.name, 0, 30)}-"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { Service = "lambda.${data.aws_partition.current.dns_suffix}" }
    }]
  })
}

resource "aws_iam_role_policy" "this" {
  count = length(var.statements) > 0 ? 1 : 0

  name   = "permissions"
  role   = aws_iam_role.this.name
  policy = data.aws_iam_policy_document.permissions.json
}

resource "aws_cloudwatch_log_group" "this" {
  count = var.log_retention_days == null ? 0 : 1

  name              = "/aws/lambda/${var.name}"
  retention_in_days = var.log_retention_days
}

resource "aws_lambda_function" "this" {
  function_name    = var.name
  role             = aws_iam_role.this.arn
  handler          = var.handler
  runtime          = var.runtime
  memory_size      = var.memory_size
  timeout          = var.timeout
  filename         = var.package
  source_code_hash = fileexists(var.package) ? filebase64sha256(var.package) : null

  dynamic "environment" {
    for_each = length(keys(var.environment)) == 0 ? [] : [true]

    content {
      variables = var.environment
    }
  }

  dynamic "tracing_config" {
    for_each = var.tracing_mode[*]

    content {
      mode = tracing_config.value
    }
  }

  depends_on = [aws_cloudwatch_log_group.this, aws_iam_role_policy.this]
}

output "arn" { value = aws_lambda_function.this.arn }
