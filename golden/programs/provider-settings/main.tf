# Provider blocks with nested settings. The states are synthetic.

variable "session_name" {
  default = "deploy"
}

locals {
  is_prod = terraform.workspace == "prod"
}

provider "aws" {
  alias  = "workload"
  region = "us-east-1"

  # dev assumes one role, and prod a chain of two.
  dynamic "assume_role" {
    for_each = local.is_prod ? ["333333333333", "444444444444"] : ["444444444444"]
    content {
      role_arn     = "arn:aws:iam::${assume_role.value}:role/terraform"
      session_name = var.session_name
    }
  }

  default_tags {
    tags = { costCenter = "web", team_name = terraform.workspace }
  }

  dynamic "ignore_tags" {
    for_each = local.is_prod ? [1] : []
    content {
      key_prefixes = ["kubernetes.io/"]
    }
  }
}

provider "azurerm" {
  alias           = "shared"
  subscription_id = "00000000-0000-0000-0000-000000000001"

  features {
    key_vault {
      purge_soft_delete_on_destroy = !local.is_prod
    }
    recovery_services_vaults {
      recover_soft_deleted_backup_protected_vm = true
    }
  }
}

resource "aws_sns_topic" "alerts" {
  provider = aws.workload
  name     = "alerts"
}

resource "azurerm_resource_group" "shared" {
  provider = azurerm.shared
  name     = "shared"
  location = "westeurope"
}
