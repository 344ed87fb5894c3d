resource "terraform_data" "drained" {
  provisioner "local-exec" {
    when    = destroy
    command = "true"
  }
}

resource "terraform_data" "triggered" {
  lifecycle {}
}

resource "terraform_data" "edited" {
  input = "applied"
}
