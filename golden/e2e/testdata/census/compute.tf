resource "aws_launch_template" "this" {
  name          = "census"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_launch_configuration" "this" {
  name          = "census"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_instance" "this" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  subnet_id     = aws_subnet.this.id
}

resource "aws_ebs_volume" "this" {
  availability_zone = "us-east-1a"
  size              = 8
}

resource "aws_ebs_snapshot" "this" {
  volume_id = aws_ebs_volume.this.id
}

resource "aws_ebs_encryption_by_default" "this" {
  enabled = false
}

resource "aws_autoscaling_group" "this" {
  name                = "census"
  min_size            = 0
  max_size            = 1
  vpc_zone_identifier = [aws_subnet.this.id]

  launch_template {
    id      = aws_launch_template.this.id
    version = "$Latest"
  }
}

resource "aws_autoscaling_policy" "this" {
  name                   = "census"
  autoscaling_group_name = aws_autoscaling_group.this.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
}

resource "aws_autoscaling_schedule" "this" {
  scheduled_action_name  = "census"
  autoscaling_group_name = aws_autoscaling_group.this.name
  recurrence             = "0 8 * * *"
  min_size               = 0
  max_size               = 1
  desired_capacity       = 0
}

resource "aws_ecr_repository" "this" {
  name = "census"
}

resource "aws_ecr_repository_policy" "this" {
  repository = aws_ecr_repository.this.name
  policy     = local.grant
}

resource "aws_ecr_lifecycle_policy" "this" {
  repository = aws_ecr_repository.this.name
  policy     = jsonencode({ rules = [{ rulePriority = 1, action = { type = "expire" }, selection = { tagStatus = "any", countType = "imageCountMoreThan", countNumber = 5 } }] })
}

resource "aws_ecr_registry_scanning_configuration" "this" {
  scan_type = "BASIC"
}

resource "aws_ecs_cluster" "this" {
  name = "census"
}

resource "aws_ecs_task_definition" "this" {
  family                = "census"
  container_definitions = jsonencode([{ name = "app", image = "app", memory = 128 }])
}

resource "aws_batch_job_definition" "this" {
  name                 = "census"
  type                 = "container"
  container_properties = jsonencode({ image = "app", memory = 128, vcpus = 1, command = ["true"] })
}

resource "aws_batch_scheduling_policy" "this" {
  name = "census"
}

resource "aws_sfn_activity" "this" {
  name = "census"
}

resource "aws_resourcegroups_group" "this" {
  name = "census"

  resource_query {
    query = jsonencode({ ResourceTypeFilters = ["AWS::AllSupported"], TagFilters = [{ Key = "Name", Values = ["census"] }] })
  }
}
