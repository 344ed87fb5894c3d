project     = "shop-123456"
environment = "prod"
api_key     = "made-up-api-key"
