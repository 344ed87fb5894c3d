terraform {
  required_providers {
    aws    = { source = "registry.terraform.io/hashicorp/aws", version = "6.46.0" }
    random = { source = "registry.terraform.io/hashicorp/random", version = "3.9.0" }
  }
}

variable "instance_type" { type = string }
variable "max_size" { type = number }
variable "volume_size" {
  type    = number
  default = null
}
variable "worker" {
  type    = object({ memory_size = optional(number), log_retention_days = optional(number), retries = optional(number, 3) })
  default = {}
}
variable "release" {
  type    = string
  default = "1"
}

# No default tags: moto returns a launch template's own tags as a tag specification.
provider "aws" {
  region = "us-east-1"
}

data "terraform_remote_state" "platform" {
  backend = "local"
  config  = { path = "../platform/terraform.tfstate.d/${terraform.workspace}/terraform.tfstate" }
}

locals {
  name     = "shop-${terraform.workspace}"
  platform = data.terraform_remote_state.platform.outputs
}

module "web" {
  source = "../modules/fleet"

  name               = "${local.name}-web"
  image_id           = "ami-12c6146b"
  instance_type      = var.instance_type
  security_group_ids = [local.platform.web_group_id]
  subnet_ids         = local.platform.subnet_ids["private"]
  size               = { min = 1, max = var.max_size }
  volumes            = var.volume_size == null ? null : [{ device = "/dev/xvda", ebs = { size = var.volume_size } }]
  tags               = { Role = "web" }
  user_data = templatefile("${path.module}/templates/start.sh.tftpl", {
    name     = local.name
    settings = { DATABASE_SECRET = local.platform.database_secret_arn, WORKER = module.worker.arn }
  })
}

module "worker" {
  source = "../modules/function"

  name               = "${local.name}-worker"
  package            = "${path.module}/worker.zip"
  handler            = "index.handler"
  runtime            = "python3.12"
  memory_size        = var.worker.memory_size
  log_retention_days = var.worker.log_retention_days
  environment = {
    ALERTS      = local.platform.alerts_arn
    RETRIES     = var.worker.retries
    SESSION_KEY = local.platform.session_key
  }
  statements = {
    read-parameters = { actions = ["ssm:GetParameter"], resources = local.platform.parameter_arns }
    read-secret     = { actions = ["secretsmanager:GetSecretValue"], resources = local.platform.database_secret_arn }
    announce        = { actions = ["sns:Publish"], resources = [local.platform.alerts_arn, aws_sns_topic.releases.arn] }
  }
}

resource "aws_sns_topic" "releases" {
  name = "${local.name}-releases"
}

resource "random_id" "release" {
  byte_length = 4
  keepers     = { release = var.release }
}

# No argument refers to the release, so only the trigger replaces this.
resource "aws_ssm_parameter" "rollout" {
  name           = "/${local.name}/rollout"
  type           = "String"
  insecure_value = "group=${module.web.name}"

  lifecycle {
    replace_triggered_by = [random_id.release.hex]
  }
}

output "group_name" { value = module.web.name }
output "worker_arn" { value = module.worker.arn }
