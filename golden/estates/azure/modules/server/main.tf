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
variable "subnet_id" { type = string }
variable "public" {
  type    = bool
  default = false
}
variable "size" {
  type     = string
  default  = "Standard_B2s"
  nullable = false
}
variable "zone" {
  type    = string
  default = null
}
variable "scale_set_id" {
  type    = string
  default = null
}
variable "fault_domain" {
  type    = number
  default = null
}
variable "image" { type = string }
variable "admin_password" {
  type      = string
  sensitive = true
}
variable "cloud_config" {
  type    = any
  default = null
}
variable "identity_ids" {
  type    = list(string)
  default = []
}
variable "os_disk" {
  type    = object({ caching = optional(string, "ReadWrite"), type = optional(string, "Standard_LRS"), size = optional(number) })
  default = {}
}
variable "data_disks" {
  type    = map(object({ size = number, lun = number, type = optional(string) }))
  default = {}
}

locals {
  image = zipmap(["publisher", "offer", "sku", "version"], split(":", var.image))
}

resource "azurerm_public_ip" "this" {
  count = var.public ? 1 : 0

  name                = var.name
  resource_group_name = var.resource_group.name
  location            = var.resource_group.location
  allocation_method   = "Static"
}

resource "azurerm_network_interface" "this" {
  name                = var.name
  resource_group_name = var.resource_group.name
  location            = var.resource_group.location
  tags                = var.tags

  ip_configuration {
    name                          = "primary"
    subnet_id                     = var.subnet_id
    private_ip_address_allocation = "Dynamic"
    public_ip_address_id          = one(azurerm_public_ip.this[*].id)
  }
}

resource "azurerm_linux_virtual_machine" "this" {
  name                            = var.name
  resource_group_name             = var.resource_group.name
  location                        = var.resource_group.location
  size                            = var.size
  zone                            = var.zone
  virtual_machine_scale_set_id    = var.scale_set_id
  platform_fault_domain           = var.fault_domain
  network_interface_ids           = [azurerm_network_interface.this.id]
  admin_username                  = "shop"
  admin_password                  = var.admin_password
  disable_password_authentication = false
  custom_data                     = var.cloud_config == null ? null : base64encode("#cloud-config\n${yamlencode(var.cloud_config)}")
  tags                            = var.tags

  os_disk {
    caching              = var.os_disk.caching
    storage_account_type = var.os_disk.type
    disk_size_gb         = var.os_disk.size
  }

  source_image_reference {
    publisher = local.image.publisher
    offer     = local.image.offer
    sku       = local.image.sku
    version   = local.image.version
  }

  dynamic "identity" {
    for_each = length(var.identity_ids) > 0 ? ["UserAssigned"] : []

    content {
      type         = identity.value
      identity_ids = var.identity_ids
    }
  }
}

resource "azurerm_managed_disk" "this" {
  for_each = var.data_disks

  name                 = "${var.name}-${each.key}"
  resource_group_name  = var.resource_group.name
  location             = var.resource_group.location
  create_option        = "Empty"
  disk_size_gb         = each.value.size
  storage_account_type = coalesce(each.value.type, var.os_disk.type)
  tags                 = var.tags
}

resource "azurerm_virtual_machine_data_disk_attachment" "this" {
  for_each = var.data_disks

  virtual_machine_id = azurerm_linux_virtual_machine.this.id
  managed_disk_id    = azurerm_managed_disk.this[each.key].id
  lun                = each.value.lun
  caching            = "None"
}

output "private_address" { value = azurerm_network_interface.this.private_ip_address }
