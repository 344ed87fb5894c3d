# Text that YAML, or Pulumi's dialect of it, would take for something else.
terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

locals {
  texts = [
    "$${x}", "$$", "$", "a$$b$${c.d}", "${"$"}${"$"}${"{x}"}", "%%{if}",
    "fn::toJSON", "fn::fileAsset", "fn::invoke", "Fn::Join", "fn::aws:getRegion", "fn::secret", "cfn::a:b",
    "Zoë — 日本 🚀", "\u00a0", "a\u2028b", "a\u0085b", "\ufeffmark", "\u0001\u007f",
    "  leading", "trailing  ", "\ttab\t", "one\r\ntwo\r\n", "one\n  two\n", "one \ntwo", "\n", "one\n\n", " one\ntwo",
    "yes", "No", "null", "Null", "~", "true", "1e3", "0x1F", "010", "1_000", "1:30", ".inf", "2001-01-01",
    "<<", "=", "a:", "a: b", "a #b", "- a", "*a", "&a", "!a", "{a}", "[a]", "'a'", "\"a\"", "a\\b", "---", "a::b", "pulumi",
  ]
}

resource "random_id" "named" {
  for_each    = toset(local.texts)
  byte_length = 8
  # A map of one member is what YAML takes for a call.
  keepers = { (each.key) = each.key }
}

resource "random_id" "all" {
  byte_length = 8
  keepers     = merge({ for text in local.texts : text => text }, { empty = "" })
}

resource "terraform_data" "nested" {
  input = [for text in local.texts : { (text) = [text] }]
}

output "texts" { value = { for text in local.texts : text => text } }
