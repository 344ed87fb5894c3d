terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "6.75.0" }
  }
}

variable "folder" {}
provider "aws" { folder = var.folder }

resource "aws_sns_topic" "large" {
  name                 = "large"
  maximum_message_size = 1048576
}

resource "aws_future_bus" "events" {
  name        = "events"
  description = "A type that the catalog lacks"
}

resource "aws_key_pair" "deploy" {
  key_name   = "deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f deploy@example.com"
}
