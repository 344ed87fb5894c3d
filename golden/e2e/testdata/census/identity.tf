resource "aws_iam_role" "this" {
  name               = "census"
  assume_role_policy = jsonencode({ Version = "2012-10-17", Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "lambda.amazonaws.com" } }] })
}

resource "aws_iam_policy" "this" {
  name   = "census"
  policy = local.allow
}

resource "aws_iam_role_policy" "this" {
  name   = "census"
  role   = aws_iam_role.this.name
  policy = local.allow
}

resource "aws_iam_role_policy_attachment" "this" {
  role       = aws_iam_role.this.name
  policy_arn = aws_iam_policy.this.arn
}

resource "aws_iam_instance_profile" "this" {
  name = "census"
  role = aws_iam_role.this.name
}

resource "aws_iam_user" "this" {
  name = "census"
  path = "/people/"
}

resource "aws_iam_user_policy" "this" {
  name   = "census"
  user   = aws_iam_user.this.name
  policy = local.allow
}

resource "aws_iam_user_policy_attachment" "this" {
  user       = aws_iam_user.this.name
  policy_arn = aws_iam_policy.this.arn
}

resource "aws_iam_access_key" "this" {
  user = aws_iam_user.this.name
}

resource "aws_iam_user_login_profile" "this" {
  user = aws_iam_user.this.name
}

resource "aws_iam_group" "this" {
  name = "census"
}

resource "aws_iam_group_policy" "this" {
  name   = "census"
  group  = aws_iam_group.this.name
  policy = local.allow
}

resource "aws_iam_group_policy_attachment" "this" {
  group      = aws_iam_group.this.name
  policy_arn = aws_iam_policy.this.arn
}

resource "aws_iam_user_group_membership" "this" {
  user   = aws_iam_user.this.name
  groups = [aws_iam_group.this.name]
}

resource "aws_iam_account_alias" "this" {
  account_alias = "census"
}

resource "aws_iam_account_password_policy" "this" {
  minimum_password_length = 14
}

resource "aws_iam_openid_connect_provider" "this" {
  url             = "https://issuer.example.com"
  client_id_list  = ["census"]
  thumbprint_list = ["0123456789012345678901234567890123456789"]
}

resource "aws_iam_service_linked_role" "this" {
  aws_service_name = "autoscaling.amazonaws.com"
}

resource "aws_kms_key" "this" {
  description = "census"
}

resource "aws_kms_alias" "this" {
  name          = "alias/census"
  target_key_id = aws_kms_key.this.key_id
}

resource "aws_kms_grant" "this" {
  key_id            = aws_kms_key.this.key_id
  grantee_principal = local.role
  operations        = ["Decrypt"]
}

resource "aws_secretsmanager_secret" "this" {
  name = "census"
}

resource "aws_secretsmanager_secret_version" "this" {
  secret_id     = aws_secretsmanager_secret.this.id
  secret_string = "made-up-value"
}

resource "aws_secretsmanager_secret_policy" "this" {
  secret_arn = aws_secretsmanager_secret.this.arn
  policy     = local.grant
}

resource "aws_ssm_parameter" "this" {
  name           = "/census"
  type           = "String"
  insecure_value = "plain"
}

resource "aws_ssm_document" "this" {
  name          = "census"
  document_type = "Command"
  content       = jsonencode({ schemaVersion = "2.2", description = "census", mainSteps = [{ action = "aws:runShellScript", name = "run", inputs = { runCommand = ["true"] } }] })
}

resource "aws_ssm_maintenance_window" "this" {
  name     = "census"
  schedule = "cron(0 16 ? * TUE *)"
  duration = 3
  cutoff   = 1
}

resource "aws_cognito_user_pool" "this" {
  name = "census"
}

resource "aws_cognito_user_pool_client" "this" {
  name         = "census"
  user_pool_id = aws_cognito_user_pool.this.id
}

resource "aws_cognito_user_group" "this" {
  name         = "census"
  user_pool_id = aws_cognito_user_pool.this.id
}

resource "aws_cognito_user" "this" {
  username     = "census"
  user_pool_id = aws_cognito_user_pool.this.id
}

resource "aws_cognito_resource_server" "this" {
  name         = "census"
  identifier   = "https://example.com"
  user_pool_id = aws_cognito_user_pool.this.id
}

resource "aws_cognito_identity_provider" "this" {
  provider_name    = "Google"
  provider_type    = "Google"
  user_pool_id     = aws_cognito_user_pool.this.id
  provider_details = { client_id = "id", client_secret = "made-up", authorize_scopes = "email" }
}

resource "aws_cognito_identity_pool" "this" {
  identity_pool_name = "census"
}

resource "aws_wafv2_ip_set" "this" {
  name               = "census"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["10.0.0.0/8"]
}

resource "aws_wafv2_regex_pattern_set" "this" {
  name  = "census"
  scope = "REGIONAL"

  regular_expression {
    regex_string = "one"
  }
}

resource "aws_guardduty_detector" "this" {
  enable = true
}
