cost_center         = "operations"
cidr                = "10.20.0.0/16"
private_zones       = ["a", "b", "c"]
office_cidrs        = { lisbon = "198.51.100.0/24" }
alerts_display_name = "Shop alerts"
api_token           = "made-up-prod-token"
api_token_version   = 2
