terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "network" { type = string }
variable "settings" { type = any }

resource "google_compute_subnetwork" "this" {
  name                     = var.settings.name
  network                  = var.network
  ip_cidr_range            = var.settings.cidr
  region                   = var.settings.region
  private_ip_google_access = var.settings.private_access
  description              = try(var.settings.description, null)

  dynamic "secondary_ip_range" {
    for_each = var.settings.secondary

    content {
      range_name    = secondary_ip_range.key
      ip_cidr_range = secondary_ip_range.value
    }
  }

  dynamic "log_config" {
    for_each = var.settings.flow_logs[*]

    content {
      aggregation_interval = log_config.value.interval
      flow_sampling        = log_config.value.sampling
    }
  }
}

output "id" { value = google_compute_subnetwork.this.id }
