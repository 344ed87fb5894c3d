environment    = "prod"
address_space  = "10.40.0.0/16"
admin_password = "Made-up-4-tests"
