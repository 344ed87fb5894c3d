# OpenTofu 1.11.5 with random 3.9.0 wrote the other files here: apply once, then again with
# -var generation=2, whose provisioner fails and leaves a deposed object. show.json is its
# `show -json`, and plan.json and plan.bin are its next plan. The encrypted files are the same
# state, pushed under TF_ENCRYPTION with the passphrase "correct horse battery staple".
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "generation" { default = "1" }

resource "random_string" "server" {
  length  = 4
  keepers = { generation = var.generation, hidden = sensitive("not-a-real-secret") }
  lifecycle { create_before_destroy = true }
  provisioner "local-exec" { command = "test ${var.generation} = 1" }
}

module "child" {
  source   = "./child"
  for_each = toset(["a.b"])
}

output "big" { value = 9007199254740993 }
output "hidden" {
  value     = "<not-a-real-secret>"
  sensitive = true
}
