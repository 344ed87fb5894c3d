resource "random_integer" "port" {
  min = 1
  max = 9
}

resource "null_resource" "user" {
  triggers = {
    port = "${random_integer.port.result}"
  }
}

output "hidden" {
  value = "x"
}
