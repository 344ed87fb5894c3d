terraform {
  required_providers {
    local  = { source = "registry.terraform.io/hashicorp/local" }
    random = { source = "registry.terraform.io/hashicorp/random" }
    tls    = { source = "registry.terraform.io/hashicorp/tls" }
  }
}

variable "github_token" {}
variable "db_password" {}
variable "region" {}
variable "labels" { type = map(string) }
variable "greeting" {}
variable "ci_only" {}
variable "proxy_url" {}

variable "api_secrets" {
  type      = map(string)
  sensitive = true
}

# No resource connects to the proxy.
provider "tls" {
  proxy { url = var.proxy_url }
}

resource "tls_private_key" "server" {
  algorithm = "ED25519"
}

data "local_file" "credentials" {
  filename = "${path.module}/credentials.json"
}

resource "random_string" "password" {
  length  = 24
  special = false
}

resource "random_pet" "app" {
  keepers = {
    token        = var.github_token
    digest       = sha256(var.github_token)
    url          = "postgres://app:${var.db_password}@db.example.com/app"
    generated    = "postgres://app:${urlencode(random_string.password.result)}@db/app"
    excluded     = upper(file("${path.module}/excluded.txt"))
    outside      = file("${path.module}/../../outside.txt")
    client       = jsondecode(data.local_file.credentials.content).client_secret
    document     = jsonencode(var.api_secrets)
    declassified = lower(nonsensitive(var.api_secrets["mail"]))
    ci_only      = var.ci_only
    region       = var.region
    greeting     = var.greeting
  }
}

resource "terraform_data" "relay" {
  input            = merge(var.labels, { token = var.github_token, ci_only = var.ci_only })
  triggers_replace = [var.db_password]
}

resource "random_pet" "consumer" {
  keepers = { token = title(terraform_data.relay.output.token) }
}

output "token" {
  value = upper(var.github_token)
}
