terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
  }
}

provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}

# None of these sets the attribute for which pulumi-aws generates a value.
resource "aws_efs_file_system" "shared" {}

resource "aws_s3_bucket" "unnamed" {}

resource "aws_kms_key" "main" {}

resource "aws_iam_role" "unnamed" {
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }]
  })
}

resource "aws_kms_grant" "unnamed" {
  key_id            = aws_kms_key.main.key_id
  grantee_principal = aws_iam_role.unnamed.arn
  operations        = ["Decrypt"]
}
