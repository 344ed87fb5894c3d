terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

variable "name" { type = string }
variable "image_id" { type = string }
variable "instance_type" {
  type    = string
  default = null
}
variable "key_name" {
  type    = string
  default = null
}
variable "user_data" {
  type    = string
  default = null
}
variable "security_group_ids" {
  type    = list(string)
  default = []
}
variable "volumes" {
  type = list(object({
    device = string
    ebs    = optional(object({ size = optional(number), type = optional(string, "gp3") }))
  }))
  default = null
}
variable "template_version" {
  type    = string
  default = null
}
variable "subnet_ids" {
  type    = list(string)
  default = null
}
variable "availability_zones" {
  type    = list(string)
  default = null
}
variable "size" {
  type = object({ min = number, max = number, desired = optional(number) })
}
variable "warm_pool" {
  type    = any
  default = {}
}
variable "tags" {
  type    = map(string)
  default = {}
}

resource "aws_launch_template" "this" {
  name_prefix            = "${var.name}-"
  image_id               = var.image_id
  instance_type          = var.instance_type
  key_name               = var.key_name
  user_data              = try(base64encode(var.user_data), null)
  vpc_security_group_ids = var.security_group_ids

  dynamic "block_device_mappings" {
    for_each = var.volumes != null ? var.volumes : []
    iterator = volume

    content {
      device_name = volume.value.device

      dynamic "ebs" {
        for_each = volume.value.ebs[*]

        content {
          volume_size = ebs.value.size
          volume_type = ebs.value.type
        }
      }
    }
  }

  lifecycle {
    create_before_destroy = true
  }
}

resource "aws_autoscaling_group" "this" {
  name                      = var.name
  min_size                  = var.size.min
  max_size                  = var.size.max
  desired_capacity          = var.size.desired
  vpc_zone_identifier       = var.subnet_ids
  availability_zones        = var.availability_zones
  wait_for_capacity_timeout = "0"
  force_delete              = true

  launch_template {
    id      = aws_launch_template.this.id
    version = coalesce(var.template_version, aws_launch_template.this.latest_version)
  }

  dynamic "warm_pool" {
    for_each = length(var.warm_pool) > 0 ? [var.warm_pool] : []

    content {
      min_size   = try(warm_pool.value.min_size, null)
      pool_state = lookup(warm_pool.value, "pool_state", null)
    }
  }

  dynamic "tag" {
    for_each = merge({ Name = var.name }, var.tags)

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

output "name" { value = aws_autoscaling_group.this.name }
