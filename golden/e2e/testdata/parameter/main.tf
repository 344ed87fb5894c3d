terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
  }
}

provider "aws" { region = "us-east-1" }

resource "aws_ssm_parameter" "database" {
  name           = "/app/database"
  type           = "String"
  insecure_value = "db.example.com"
}
