terraform {
  required_providers {
    azurerm = { source = "registry.terraform.io/hashicorp/azurerm" }
  }
}

variable "name" { type = string }
variable "network" { type = map(string) }
variable "settings" { type = any }

resource "azurerm_subnet" "this" {
  name                            = var.name
  resource_group_name             = var.network.resource_group
  virtual_network_name            = var.network.name
  address_prefixes                = [var.settings.prefix]
  service_endpoints               = var.settings.service_endpoints
  default_outbound_access_enabled = try(var.settings.outbound_access, null)

  dynamic "delegation" {
    for_each = var.settings.delegations

    content {
      name = delegation.key

      service_delegation {
        name    = delegation.value
        actions = ["Microsoft.Network/virtualNetworks/subnets/join/action"]
      }
    }
  }
}

output "id" { value = azurerm_subnet.this.id }
