terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "account_id" { default = "111111111111" }

provider "aws" {
  region = "us-east-1"
  assume_role { role_arn = "arn:aws:iam::${var.account_id}:role/deploy" }
}

resource "aws_ssm_parameter" "database" {
  name           = "/app/database"
  type           = "String"
  insecure_value = "db.example.com"
}
