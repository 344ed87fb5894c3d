terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

resource "random_id" "strings" {
  byte_length = 8
  keepers = {
    plain  = "in-the-clear"
    token  = sensitive("hidden-$${token}\n")
    digits = sensitive("0073519")
    count  = sensitive("1e3")
    quoted = sensitive("\"hidden-quote\"")
    word   = sensitive("true")
    json   = sensitive("{\"hidden-json\": 1}")
    empty  = sensitive("")
  }
}

resource "random_integer" "number" {
  min = 1
  max = sensitive(86421357)
}

resource "random_string" "boolean" {
  length  = 8
  special = sensitive(false)
}

resource "random_shuffle" "list" {
  input = sensitive(["hidden-first", "hidden-second"])
  # Terraform does not mark the result, which would repeat the input.
  result_count = 0
}

resource "random_id" "map" {
  byte_length = 8
  keepers     = sensitive({ hidden-key = "hidden-value", hidden-other = "t", 42 = "null" })
}

resource "terraform_data" "mixed" {
  input = sensitive({ hidden-member = [97531864, 2718.281828, true, null, { hidden-deep = "hidden-leaf", none = null }] })
  # Null members, which YAML cannot send, must not count as a change.
  triggers_replace = { none = null, list = sensitive([{ hidden-trigger = 0.5 }]), fraction = sensitive(1.25) }
}

output "token" {
  value     = "hidden-output"
  sensitive = true
}
