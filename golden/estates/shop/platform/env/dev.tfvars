cost_center   = "engineering"
cidr          = "10.10.0.0/16"
private_zones = ["a", "b"]
api_token     = "made-up-dev-token"
