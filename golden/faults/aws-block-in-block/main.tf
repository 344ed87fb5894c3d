terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
  }
}
provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
  max_retries       = 1
}
resource "aws_dynamodb_table" "orders" {
  name         = "orders"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "id"
  attribute {
    name = "id"
    type = "S"
  }
  attribute {
    name = "buyer"
    type = "S"
  }
  global_secondary_index {
    name            = "by-buyer"
    hash_key        = "buyer"
    projection_type = "KEYS_ONLY"
  }
}
