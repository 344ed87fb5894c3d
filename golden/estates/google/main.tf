terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google", version = "7.33.0" }
  }
}

variable "project" { type = string }
variable "environment" { type = string }
variable "region" {
  type    = string
  default = "europe-west1"
}
variable "api_key" {
  type      = string
  sensitive = true
}

provider "google" {
  project        = var.project
  region         = var.region
  default_labels = { environment = var.environment }
}

locals {
  name = "shop-${var.environment}"
}

module "network" {
  source = "./modules/network"

  name = local.name
  subnets = [
    { name = "web", cidr = "10.0.0.0/24", private_access = true, secondary = { pods = "10.4.0.0/16", services = "10.5.0.0/20" } },
    { name = "jobs", cidr = "10.0.1.0/24", region = "europe-west4", flow_logs = {} },
  ]
  firewall = {
    https  = { ranges = ["0.0.0.0/0"], target_tags = ["web"], allow = [{ protocol = "tcp", ports = [443] }] }
    no-ssh = { ranges = ["0.0.0.0/0"], priority = 900, deny = [{ protocol = "tcp", ports = ["22"] }, { protocol = "icmp" }] }
  }
}

resource "google_service_account" "web" {
  account_id   = "${local.name}-web"
  display_name = format("Web servers of %s", local.name)
}

resource "google_project_iam_member" "web" {
  for_each = toset(["logging.logWriter", "monitoring.metricWriter"])

  project = var.project
  role    = "roles/${each.key}"
  member  = "serviceAccount:${google_service_account.web.email}"
}

module "bucket" {
  source = "./modules/bucket"
  for_each = {
    assets = { versioning = true, readers = { web = google_service_account.web.member } }
    logs   = { rules = [{ action = { type = "Delete" }, condition = { age = 30 } }] }
  }

  name            = join("-", [var.project, each.key])
  location        = upper(var.region)
  labels          = { purpose = each.key }
  versioning      = try(each.value.versioning, null)
  lifecycle_rules = try(each.value.rules, [])
  readers         = try(each.value.readers, {})
}

resource "google_pubsub_topic" "orders" {
  name = "${local.name}-orders"
}

resource "google_pubsub_subscription" "orders" {
  name  = "${google_pubsub_topic.orders.name}-worker"
  topic = google_pubsub_topic.orders.id

  retry_policy {
    minimum_backoff = "15s"
  }
}

resource "google_secret_manager_secret" "api_key" {
  secret_id = "${local.name}-api-key"

  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "api_key" {
  secret      = google_secret_manager_secret.api_key.id
  secret_data = jsonencode({ key = var.api_key, topic = google_pubsub_topic.orders.id })
}

output "subnet_ids" { value = module.network.subnet_ids }
output "bucket_urls" { value = { for name, bucket in module.bucket : name => bucket.url } }
