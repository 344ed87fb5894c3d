resource "terraform_data" "first" {
  count = 1
  input = [9007199254740993, sensitive("not-a-real-secret")]
}

resource "terraform_data" "second" {
  depends_on = [terraform_data.first]
}
