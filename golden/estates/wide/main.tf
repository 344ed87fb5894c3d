# Many AWS resource types, each configured the way that people write it.
terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region            = "eu-west-1"
  s3_use_path_style = true

  default_tags {
    tags = { Estate = "wide", "cost-centre" = "42" }
  }
}

output "load_balancer" { value = aws_lb.web.dns_name }
output "name_servers" { value = aws_route53_zone.public.name_servers }
