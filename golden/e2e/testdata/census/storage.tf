resource "aws_s3_bucket" "this" {
  bucket = "census"
}

resource "aws_s3_object" "this" {
  bucket  = aws_s3_bucket.this.id
  key     = "hello"
  content = "Hello"
}

resource "aws_s3_bucket_versioning" "this" {
  bucket = aws_s3_bucket.this.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket_policy" "this" {
  bucket     = aws_s3_bucket.this.id
  policy     = local.grant
  depends_on = [aws_s3_object.this]
}

resource "aws_s3_bucket_public_access_block" "this" {
  bucket            = aws_s3_bucket.this.id
  block_public_acls = true
}

resource "aws_s3_bucket_ownership_controls" "this" {
  bucket = aws_s3_bucket.this.id

  rule {
    object_ownership = "BucketOwnerPreferred"
  }
}

resource "aws_s3_bucket_acl" "this" {
  bucket = aws_s3_bucket.this.id
  acl    = "private"
}

resource "aws_s3_bucket_cors_configuration" "this" {
  bucket = aws_s3_bucket.this.id

  cors_rule {
    allowed_methods = ["GET"]
    allowed_origins = ["*"]
  }
}

resource "aws_s3_bucket_website_configuration" "this" {
  bucket = aws_s3_bucket.this.id

  index_document {
    suffix = "index.html"
  }
}

resource "aws_s3_bucket_accelerate_configuration" "this" {
  bucket = aws_s3_bucket.this.id
  status = "Suspended"
}

resource "aws_s3_bucket_notification" "this" {
  bucket = aws_s3_bucket.this.id

  queue {
    queue_arn = aws_sqs_queue.this.arn
    events    = ["s3:ObjectCreated:*"]
  }
}

resource "aws_dynamodb_table" "this" {
  name           = "census"
  hash_key       = "id"
  read_capacity  = 1
  write_capacity = 1

  attribute {
    name = "id"
    type = "S"
  }
}

resource "aws_dynamodb_table_item" "this" {
  table_name = aws_dynamodb_table.this.name
  hash_key   = "id"
  item       = jsonencode({ id = { S = "one" } })
}

resource "aws_efs_file_system" "this" {
  creation_token = "census"
}

resource "aws_efs_access_point" "this" {
  file_system_id = aws_efs_file_system.this.id
}

resource "aws_efs_mount_target" "this" {
  file_system_id  = aws_efs_file_system.this.id
  subnet_id       = aws_subnet.this.id
  security_groups = [aws_security_group.this.id]
}

resource "aws_db_subnet_group" "this" {
  name       = "census"
  subnet_ids = [aws_subnet.this.id, aws_subnet.other.id]
}

resource "aws_db_parameter_group" "this" {
  name   = "census"
  family = "postgres16"
}

resource "aws_db_option_group" "this" {
  name                 = "census"
  engine_name          = "mysql"
  major_engine_version = "8.0"
}

resource "aws_rds_cluster_parameter_group" "this" {
  name   = "census"
  family = "aurora-postgresql16"
}

resource "aws_elasticache_subnet_group" "this" {
  name       = "census"
  subnet_ids = [aws_subnet.this.id]
}

resource "aws_redshift_subnet_group" "this" {
  name       = "census"
  subnet_ids = [aws_subnet.this.id]
}

resource "aws_backup_vault" "this" {
  name = "census"
}

resource "aws_backup_plan" "this" {
  name = "census"

  rule {
    rule_name         = "daily"
    target_vault_name = aws_backup_vault.this.name
    schedule          = "cron(0 5 * * ? *)"
  }
}

resource "aws_glue_catalog_database" "this" {
  name = "census"
}

resource "aws_glue_catalog_table" "this" {
  name          = "census"
  database_name = aws_glue_catalog_database.this.name
}

resource "aws_glue_registry" "this" {
  registry_name = "census"
}

resource "aws_glue_job" "this" {
  name     = "census"
  role_arn = local.role

  command {
    script_location = "s3://census/job.py"
  }
}

resource "aws_glue_workflow" "this" {
  name = "census"
}

resource "aws_athena_named_query" "this" {
  name      = "census"
  database  = "census"
  query     = "SELECT 1"
}

resource "aws_kinesis_stream" "this" {
  name        = "census"
  shard_count = 1
}

resource "aws_timestreamwrite_database" "this" {
  database_name = "census"
}
