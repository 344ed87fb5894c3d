terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "name" { type = string }
variable "location" { type = string }
variable "storage_class" {
  type    = string
  default = null
}
variable "versioning" {
  type    = bool
  default = null
}
variable "labels" {
  type    = map(string)
  default = null
}
variable "lifecycle_rules" {
  type    = any
  default = []
}
variable "readers" {
  type    = map(string)
  default = {}
}

resource "google_storage_bucket" "this" {
  name                        = var.name
  location                    = var.location
  storage_class               = var.storage_class
  labels                      = var.labels
  uniform_bucket_level_access = true

  dynamic "versioning" {
    for_each = var.versioning == null ? [] : [var.versioning]

    content {
      enabled = versioning.value
    }
  }

  dynamic "lifecycle_rule" {
    for_each = var.lifecycle_rules

    content {
      action {
        type          = lifecycle_rule.value.action.type
        storage_class = lookup(lifecycle_rule.value.action, "storage_class", null)
      }
      condition {
        age                = lookup(lifecycle_rule.value.condition, "age", null)
        num_newer_versions = lookup(lifecycle_rule.value.condition, "num_newer_versions", null)
        matches_prefix     = can(lifecycle_rule.value.condition.prefixes) ? split(",", lifecycle_rule.value.condition.prefixes) : null
      }
    }
  }
}

resource "google_storage_bucket_iam_member" "reader" {
  for_each = var.readers

  bucket = google_storage_bucket.this.name
  role   = "roles/storage.objectViewer"
  member = each.value
}

output "url" { value = google_storage_bucket.this.url }
