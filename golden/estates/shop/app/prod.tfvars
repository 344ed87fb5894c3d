instance_type = "m5.large"
max_size      = 8
volume_size   = 40
worker        = { memory_size = 512, log_retention_days = 30 }
