terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "name" { type = string }
variable "project" {
  type    = string
  default = null
}
variable "description" {
  type    = string
  default = null
}
variable "routing_mode" {
  type    = string
  default = null
}
variable "mtu" {
  type    = number
  default = null
}
variable "shared_host" {
  type    = bool
  default = false
}
variable "subnets" {
  type = list(object({
    name           = string
    cidr           = string
    region         = optional(string)
    private_access = optional(bool)
    secondary      = optional(map(string), {})
    flow_logs      = optional(object({ interval = optional(string, "INTERVAL_5_MIN"), sampling = optional(number) }))
  }))
}
variable "firewall" {
  type = map(object({
    ranges      = list(string)
    priority    = optional(number)
    target_tags = optional(list(string))
    allow       = optional(list(object({ protocol = string, ports = optional(list(string)) })), [])
    deny        = optional(list(object({ protocol = string, ports = optional(list(string)) })), [])
  }))
  default = {}
}

resource "google_compute_network" "this" {
  name                    = var.name
  project                 = var.project
  description             = var.description
  routing_mode            = var.routing_mode
  mtu                     = var.mtu
  auto_create_subnetworks = false
}

resource "google_compute_shared_vpc_host_project" "this" {
  count = var.shared_host ? 1 : 0

  project = google_compute_network.this.project
}

module "subnet" {
  source   = "./subnet"
  for_each = { for subnet in var.subnets : "${coalesce(subnet.region, "default")}/${subnet.name}" => subnet }

  network  = google_compute_network.this.id
  settings = merge(each.value, { name = "${var.name}-${each.value.name}" })

  depends_on = [google_compute_shared_vpc_host_project.this]
}

resource "google_compute_firewall" "this" {
  for_each = var.firewall

  name          = "${var.name}-${each.key}"
  project       = var.project
  network       = google_compute_network.this.name
  priority      = each.value.priority
  source_ranges = each.value.ranges
  target_tags   = each.value.target_tags

  dynamic "allow" {
    for_each = each.value.allow

    content {
      protocol = allow.value.protocol
      ports    = lookup(allow.value, "ports", null)
    }
  }

  dynamic "deny" {
    for_each = each.value.deny

    content {
      protocol = deny.value.protocol
      ports    = lookup(deny.value, "ports", null)
    }
  }
}

output "subnet_ids" { value = values(module.subnet)[*].id }
