resource "terraform_data" "text" { input = "v1" }
resource "terraform_data" "object" { input = { image_tag = "v1", ports = [80, 443], debug = false } }
resource "terraform_data" "secret" { input = sensitive("hidden-input") }
resource "terraform_data" "triggered" {
  input            = terraform_data.text.output
  triggers_replace = ["first"]
}
resource "terraform_data" "bare" {}
