instance_type = "t3.micro"
max_size      = 4
