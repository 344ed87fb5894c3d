terraform {
  required_providers {
    null = { source = "registry.terraform.io/hashicorp/null" }
    time = { source = "registry.terraform.io/hashicorp/time" }
    tls  = { source = "registry.terraform.io/hashicorp/tls" }
  }
}

provider "tls" {
  proxy { from_env = false }
}
provider "tls" {
  alias = "keys"
  proxy { from_env = false }
}

resource "tls_private_key" "root" {
  provider  = tls.keys
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "root" {
  private_key_pem       = tls_private_key.root.private_key_pem
  validity_period_hours = 100
  allowed_uses          = ["cert_signing"]
  subject { common_name = "root" }
  lifecycle {
    create_before_destroy = true
    ignore_changes        = [subject[0].common_name, dns_names]
  }
}

resource "time_rotating" "monthly" { rotation_days = 30 }

resource "null_resource" "hook" {
  triggers = { "rotated.at" = time_rotating.monthly.id, watched = "first", unset = null }
  lifecycle { ignore_changes = [triggers["rotated.at"]] }
}

output "fraction" { value = 1.5 }
output "none" { value = [] }
output "keys" {
  value     = { root = tls_private_key.root.private_key_pem, spare = null }
  sensitive = true
}
