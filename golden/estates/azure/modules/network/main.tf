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
variable "address_space" { type = list(string) }
variable "dns_servers" {
  type    = list(string)
  default = null
}
variable "flow_timeout_in_minutes" {
  type    = number
  default = null
}
variable "ddos_plan_id" {
  type    = string
  default = null
}
variable "subnets" {
  type = map(object({
    prefix            = string
    service_endpoints = optional(set(string))
    delegations       = optional(map(string), {})
  }))
}

resource "azurerm_virtual_network" "this" {
  name                    = var.name
  resource_group_name     = var.resource_group.name
  location                = var.resource_group.location
  address_space           = var.address_space
  dns_servers             = var.dns_servers
  flow_timeout_in_minutes = var.flow_timeout_in_minutes
  tags                    = var.tags

  dynamic "ddos_protection_plan" {
    for_each = var.ddos_plan_id[*]

    content {
      id     = ddos_protection_plan.value
      enable = true
    }
  }
}

module "subnet" {
  source   = "./subnet"
  for_each = var.subnets

  name     = each.key
  network  = { name = azurerm_virtual_network.this.name, resource_group = azurerm_virtual_network.this.resource_group_name }
  settings = each.value
}

output "subnet_ids" { value = { for name, subnet in module.subnet : name => subnet.id } }
