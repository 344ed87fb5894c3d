terraform {
  required_providers {
    azurerm = { source = "registry.terraform.io/hashicorp/azurerm" }
  }
}

variable "name" { type = string }
variable "resource_group" { type = object({ name = string, location = string }) }
variable "tags" {
  type    = map(string)
  default = null
}
variable "subnet_ids" {
  type    = map(string)
  default = {}
}
variable "rules" {
  type = list(object({
    name        = string
    ports       = list(string)
    sources     = list(string)
    priority    = optional(number)
    access      = optional(string, "allow")
    description = optional(string)
  }))
}

resource "azurerm_network_security_group" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = var.resource_group.location
  tags                = var.tags
}

resource "azurerm_network_security_rule" "this" {
  for_each = { for i, rule in var.rules : rule.name => merge(rule, { priority = coalesce(rule.priority, 100 + 10 * i) }) }

  name                        = each.key
  resource_group_name         = var.resource_group.name
  network_security_group_name = azurerm_network_security_group.this.name
  description                 = each.value.description
  priority                    = each.value.priority
  direction                   = "Inbound"
  access                      = title(each.value.access)
  protocol                    = "Tcp"
  source_port_range           = "*"
  source_address_prefix       = length(each.value.sources) == 1 ? one(each.value.sources) : null
  source_address_prefixes     = length(each.value.sources) > 1 ? each.value.sources : null
  destination_address_prefix  = "*"
  destination_port_range      = try(one(each.value.ports), null)
  destination_port_ranges     = can(one(each.value.ports)) ? null : each.value.ports
}

resource "azurerm_subnet_network_security_group_association" "this" {
  for_each = var.subnet_ids

  subnet_id                 = each.value
  network_security_group_id = azurerm_network_security_group.this.id
}
