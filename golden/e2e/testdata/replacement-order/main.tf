terraform {
  required_providers {
    local = { source = "registry.terraform.io/hashicorp/local" }
  }
}

variable "directory" { type = string }

resource "local_file" "target" {
  count    = 2
  filename = "${var.directory}/target-${count.index}"
  content  = "first-${count.index}"
}

# No argument refers to the target, so only the trigger replaces this.
resource "local_file" "dependent" {
  count    = 2
  filename = "${var.directory}/dependent-${count.index}"
  content  = "constant-${count.index}"

  lifecycle { replace_triggered_by = [local_file.target[count.index].id] }
}

# The engine has not loaded this resource's provider when it replaces the target. The input makes it do so.
resource "terraform_data" "consumer" {
  input = local_file.target[0].id

  lifecycle { replace_triggered_by = [local_file.target[0].id] }
}
