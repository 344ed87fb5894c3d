terraform {
  required_providers {
    depot = { source = "example.com/lab/depot", version = "1.0.0" }
  }
}

variable "folder" {}
provider "depot" { folder = var.folder }

resource "depot_crate" "tools" {
  crate_name = "tools"
  size       = "10GB"
  zones      = "north,south"
  sealed     = false
  seed       = "only-at-creation"
  lock { lock_mode = "strict" }
  rule { from_port = 22 }
  rule {
    from_port  = 443
    cidr_block = "10.0.0.0/8"
  }
  timeouts { delete = "7m" }
}

resource "depot_script" "hello" {
  name     = "hello"
  filename = "hello.sh"
}
