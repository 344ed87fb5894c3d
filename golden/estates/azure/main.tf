terraform {
  required_providers {
    azurerm = { source = "registry.terraform.io/hashicorp/azurerm", version = "4.74.0" }
  }
}

variable "environment" { type = string }
variable "location" {
  type    = string
  default = "westeurope"
}
variable "address_space" { type = string }
variable "admin_password" {
  type      = string
  sensitive = true
}

provider "azurerm" {
  features {}
}

locals {
  name = "shop-${var.environment}"
  tags = { environment = var.environment }
}

resource "azurerm_resource_group" "this" {
  name     = local.name
  location = var.location
  tags     = local.tags
}

module "network" {
  source = "./modules/network"

  name           = local.name
  resource_group = azurerm_resource_group.this
  address_space  = [var.address_space]
  tags           = local.tags
  subnets = {
    web  = { prefix = cidrsubnet(var.address_space, 8, 1), service_endpoints = ["Microsoft.Storage"] }
    data = { prefix = cidrsubnet(var.address_space, 8, 2), delegations = { postgres = "Microsoft.DBforPostgreSQL/flexibleServers" } }
  }
}

module "web_group" {
  source = "./modules/security-group"

  name           = "${local.name}-web"
  resource_group = azurerm_resource_group.this
  subnet_ids     = { web = module.network.subnet_ids["web"] }
  tags           = local.tags
  rules = [
    { name = "https", ports = [443], sources = ["Internet"] },
    { name = "admin", ports = [22, 8443], sources = ["198.51.100.0/24", "203.0.113.0/24"], description = "From the offices" },
  ]
}

resource "azurerm_user_assigned_identity" "web" {
  name                = "${local.name}-web"
  resource_group_name = azurerm_resource_group.this.name
  location            = azurerm_resource_group.this.location
}

module "server" {
  source = "./modules/server"

  name           = "${local.name}-web"
  resource_group = azurerm_resource_group.this
  subnet_id      = module.network.subnet_ids["web"]
  admin_password = var.admin_password
  image          = "Canonical:ubuntu-24_04-lts:server:latest"
  identity_ids   = [azurerm_user_assigned_identity.web.id]
  data_disks     = { uploads = { size = 64, lun = 0 } }
  tags           = merge(local.tags, { role = "web" })
  cloud_config   = { packages = ["nginx"], runcmd = [["shop-login", azurerm_user_assigned_identity.web.client_id]] }
}

output "subnet_ids" { value = module.network.subnet_ids }
output "server_address" { value = module.server.private_address }
