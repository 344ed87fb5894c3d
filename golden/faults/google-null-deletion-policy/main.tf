terraform {
  required_providers {
    google = { source = "hashicorp/google", version = "7.9.0" }
  }
}
provider "google" {
  project = "dummy-project-1"
}
resource "google_sql_user" "app" {
  name     = "app"
  instance = "main"
}
