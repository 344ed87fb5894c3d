terraform {
  required_providers {
    depot = { source = "example.com/lab/depot", version = "2.0.0" }
  }
}

variable "folder" {}
provider "depot" { folder = var.folder }
provider "depot" {
  alias  = "annex"
  folder = var.folder
}

resource "depot_crate" "tools" {
  crate_name = "hand-tools"
  size_gb    = 10
  sealed     = false
  seed       = "only-at-creation"
  lifecycle { ignore_changes = [sealed] }
}

resource "depot_crate" "spare" {
  provider   = depot.annex
  crate_name = "spare-parts"
  size_gb    = 1
}

output "crate" { value = depot_crate.tools.id }
