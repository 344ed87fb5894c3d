terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "name" { description = "What the names of its members start with." }
variable "size" { description = "The number of members." }
variable "length" {}
variable "motto" { default = null }
variable "tags" {}

resource "random_pet" "this" {
  length  = var.length
  prefix  = var.motto
  keepers = merge(var.tags, { Name = var.name })
}

module "member" {
  source = "../member"
  count  = var.size
  name   = "${var.name}-${count.index}"
  pool   = random_pet.this.id
}

output "members" { value = module.member[*].id }
