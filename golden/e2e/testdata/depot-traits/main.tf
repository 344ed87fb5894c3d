terraform {
  required_providers {
    depot = { source = "example.com/lab/depot", version = "2.0.0" }
  }
}

variable "folder" {}
provider "depot" { folder = var.folder }

resource "depot_label" "ignored_text" {
  text = "placeholder"
  lifecycle { ignore_changes = [text] }
}

resource "depot_label" "ignored_tags" {
  text = "all"
  tags = { team = "a" }
  lifecycle { ignore_changes = [tags] }
}

resource "depot_label" "ignored_keys" {
  text = "keys"
  tags = { team = "b" }
  lifecycle { ignore_changes = [tags["scan"], tags["patch group"], tags["example.com/scan"]] }
}

resource "depot_label" "unset_tags" {
  for_each = toset(["before", "after"])
  text     = each.key
  lifecycle { ignore_changes = [tags["scan"]] }
}

resource "depot_script" "hello" {
  name     = "hello"
  filename = "first.sh"
}
