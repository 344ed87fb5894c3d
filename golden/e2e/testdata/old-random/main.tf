terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random", version = "3.1.0" }
  }
}

resource "random_id" "key" {
  byte_length = 8
  prefix      = "k-"
}
resource "random_integer" "port" {
  min = 1024
  max = 65535
}
resource "random_password" "db" {
  length           = 20
  override_special = "!#"
  min_upper        = 2
}
resource "random_pet" "host" { keepers = { image_id = "one" } }
resource "random_shuffle" "zones" {
  input        = ["a", "b", "c"]
  result_count = 2
}
resource "random_string" "letters" {
  length  = 8
  special = false
  number  = false
}
resource "random_uuid" "tenant" {}
