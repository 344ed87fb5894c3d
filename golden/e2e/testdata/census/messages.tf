resource "aws_sqs_queue" "this" {
  name = "census"
}

resource "aws_sqs_queue_policy" "this" {
  queue_url = aws_sqs_queue.this.id
  policy    = local.grant
}

resource "aws_sns_topic" "this" {
  name = "census"
}

resource "aws_sns_topic_policy" "this" {
  arn    = aws_sns_topic.this.arn
  policy = local.grant
}

resource "aws_sns_topic_subscription" "this" {
  topic_arn = aws_sns_topic.this.arn
  protocol  = "sqs"
  endpoint  = aws_sqs_queue.this.arn
}

resource "aws_cloudwatch_log_group" "this" {
  name              = "census"
  retention_in_days = 7
}

resource "aws_cloudwatch_log_stream" "this" {
  name           = "census"
  log_group_name = aws_cloudwatch_log_group.this.name
}

resource "aws_cloudwatch_log_metric_filter" "this" {
  name           = "census"
  log_group_name = aws_cloudwatch_log_group.this.name
  pattern        = "ERROR"

  metric_transformation {
    name      = "errors"
    namespace = "census"
    value     = "1"
  }
}

resource "aws_cloudwatch_log_resource_policy" "this" {
  policy_name     = "census"
  policy_document = local.grant
}

resource "aws_cloudwatch_event_bus" "this" {
  name = "census"
}

resource "aws_cloudwatch_event_rule" "this" {
  name                = "census"
  schedule_expression = "rate(1 hour)"
}

resource "aws_cloudwatch_event_target" "this" {
  rule = aws_cloudwatch_event_rule.this.name
  arn  = aws_sqs_queue.this.arn
}

resource "aws_cloudwatch_event_archive" "this" {
  name             = "census"
  event_source_arn = aws_cloudwatch_event_bus.this.arn
}

resource "aws_scheduler_schedule_group" "this" {
  name = "census"
}

resource "aws_scheduler_schedule" "this" {
  name                = "census"
  schedule_expression = "rate(1 hour)"

  flexible_time_window {
    mode = "OFF"
  }

  target {
    arn      = aws_sqs_queue.this.arn
    role_arn = local.role
  }
}

resource "aws_ses_domain_identity" "this" {
  domain = "example.com"
}

resource "aws_ses_email_identity" "this" {
  email = "census@example.com"
}

resource "aws_ses_configuration_set" "this" {
  name = "census"
}

resource "aws_ses_template" "this" {
  name    = "census"
  subject = "Hello"
  text    = "Hello"
  html    = "Hello"
}

resource "aws_ses_receipt_rule_set" "this" {
  rule_set_name = "census"
}

resource "aws_api_gateway_rest_api" "this" {
  name = "census"
}

resource "aws_api_gateway_resource" "this" {
  rest_api_id = aws_api_gateway_rest_api.this.id
  parent_id   = aws_api_gateway_rest_api.this.root_resource_id
  path_part   = "items"
}

resource "aws_api_gateway_method" "this" {
  rest_api_id   = aws_api_gateway_rest_api.this.id
  resource_id   = aws_api_gateway_resource.this.id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_api_gateway_integration" "this" {
  rest_api_id = aws_api_gateway_rest_api.this.id
  resource_id = aws_api_gateway_resource.this.id
  http_method = aws_api_gateway_method.this.http_method
  type        = "MOCK"
}

resource "aws_api_gateway_method_response" "this" {
  rest_api_id = aws_api_gateway_rest_api.this.id
  resource_id = aws_api_gateway_resource.this.id
  http_method = aws_api_gateway_method.this.http_method
  status_code = "200"
}

resource "aws_api_gateway_deployment" "this" {
  rest_api_id = aws_api_gateway_integration.this.rest_api_id
}

resource "aws_api_gateway_stage" "this" {
  rest_api_id   = aws_api_gateway_rest_api.this.id
  deployment_id = aws_api_gateway_deployment.this.id
  stage_name    = "live"
}

resource "aws_api_gateway_model" "this" {
  rest_api_id  = aws_api_gateway_rest_api.this.id
  name         = "census"
  content_type = "application/json"
  schema       = jsonencode({ type = "object" })
}

resource "aws_api_gateway_request_validator" "this" {
  rest_api_id = aws_api_gateway_rest_api.this.id
  name        = "census"
}

resource "aws_api_gateway_api_key" "this" {
  name = "census"
}

resource "aws_api_gateway_usage_plan" "this" {
  name = "census"
}

resource "aws_api_gateway_usage_plan_key" "this" {
  usage_plan_id = aws_api_gateway_usage_plan.this.id
  key_id        = aws_api_gateway_api_key.this.id
  key_type      = "API_KEY"
}

resource "aws_apigatewayv2_api" "this" {
  name          = "census"
  protocol_type = "HTTP"
}

resource "aws_apigatewayv2_integration" "this" {
  api_id             = aws_apigatewayv2_api.this.id
  integration_type   = "HTTP_PROXY"
  integration_method = "GET"
  integration_uri    = "https://example.com"
}

resource "aws_apigatewayv2_route" "this" {
  api_id    = aws_apigatewayv2_api.this.id
  route_key = "GET /"
}

resource "aws_apigatewayv2_stage" "this" {
  api_id = aws_apigatewayv2_api.this.id
  name   = "live"
}

resource "aws_iot_thing" "this" {
  name = "census"
}
