# golden/estates/wide, ported by hand in the order of its files.
name: wide
runtime: yaml
resources:
  # access.tf
  role:
    type: aws:IamRole
    name: worker
    properties:
      name: worker
      assumeRolePolicy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{ Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: lambda.amazonaws.com } }]
  policy:
    type: aws:IamPolicy
    name: read
    properties:
      name: read-assets
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{ Effect: Allow, Action: ["s3:GetObject"], Resource: "${assets.arn}/*" }]
  consume:
    type: aws:IamRolePolicy
    properties:
      name: consume
      role: ${role.id}
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{ Effect: Allow, Action: "sqs:*", Resource: "${jobs.arn}" }]
  read:
    type: aws:IamRolePolicyAttachment
    properties: { role: "${role.name}", policyArn: "${policy.arn}" }
  exclusive:
    type: aws:IamRolePoliciesExclusive
    name: worker
    properties: { roleName: "${role.name}", policyNames: ["${consume.name}"] }
  deploy:
    type: aws:IamUser
    properties: { name: deploy, path: /robots/ }
  robots:
    type: aws:IamGroup
    properties: { name: robots }
  membership:
    type: aws:IamUserGroupMembership
    name: deploy
    properties: { user: "${deploy.name}", groups: ["${robots.name}"] }
  data:
    type: aws:KmsKey
    properties: { description: data, enableKeyRotation: true, deletionWindowInDays: 7 }
  keyAlias:
    type: aws:KmsAlias
    name: data
    properties: { name: alias/data, targetKeyId: "${data.keyId}" }
  api:
    type: aws:SecretsmanagerSecret
    properties: { name: api, recoveryWindowInDays: 0 }
  apiVersion:
    type: aws:SecretsmanagerSecretVersion
    name: api
    properties: { secretId: "${api.id}", secretString: not-a-real-secret }
  mode:
    type: aws:SsmParameter
    properties: { name: /wide/mode, type: String, insecureValue: live }
  people:
    type: aws:CognitoUserPool
    properties:
      name: people
      passwordPolicy: { minimumLength: 12, requireSymbols: false, temporaryPasswordValidityDays: 7 }

  # compute.tf
  worker:
    type: aws:LambdaFunction
    properties:
      functionName: worker
      role: ${role.arn}
      runtime: python3.12
      handler: worker.handle
      filename: worker.zip
      sourceCodeHash: xUctI4OSkHdBaTXJwRSMZg2llgzH1aqtl2dJIRCvigM=
      environment:
        variables: { QUEUE_URL: "${jobs.url}", log_level: info }
  live:
    type: aws:LambdaAlias
    properties: { name: live, functionName: "${worker.functionName}", functionVersion: $LATEST }
  permission:
    type: aws:LambdaPermission
    name: nightly
    properties:
      statementId: nightly
      action: lambda:InvokeFunction
      functionName: ${worker.functionName}
      principal: events.amazonaws.com
      sourceArn: ${nightly.arn}
  nightly:
    type: aws:CloudwatchEventRule
    properties: { name: nightly, scheduleExpression: rate(1 day) }
  target:
    type: aws:CloudwatchEventTarget
    name: nightly
    properties: { rule: "${nightly.name}", targetId: worker, arn: "${worker.arn}" }
  logGroup:
    type: aws:CloudwatchLogGroup
    name: worker
    properties: { name: /wide/worker, retentionInDays: 14 }
  jobs:
    type: aws:SqsQueue
    properties: { name: jobs, visibilityTimeoutSeconds: 0 }
  queuePolicy:
    type: aws:SqsQueuePolicy
    name: jobs
    properties:
      queueUrl: ${jobs.id}
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{ Effect: Allow, Principal: { Service: sns.amazonaws.com }, Action: "sqs:SendMessage", Resource: "${jobs.arn}" }]
  events:
    type: aws:SnsTopic
    properties: { name: events }
  subscription:
    type: aws:SnsTopicSubscription
    name: jobs
    properties: { topicArn: "${events.arn}", protocol: sqs, endpoint: "${jobs.arn}", rawMessageDelivery: true }
  cluster:
    type: aws:EcsCluster
    name: main
    properties:
      name: main
      settings: [{ name: containerInsights, value: enabled }]
  task:
    type: aws:EcsTaskDefinition
    name: web
    properties:
      family: web
      requiresCompatibilities: [FARGATE]
      networkMode: awsvpc
      cpu: "256"
      memory: "512"
      containerDefinitions:
        fn::toJSON: [{ name: web, image: "web:1", essential: true, memory: 512 }]
  service:
    type: aws:EcsService
    name: web
    properties:
      name: web
      cluster: ${cluster.id}
      taskDefinition: ${task.arn}
      launchType: FARGATE
      desiredCount: 0
      networkConfiguration: { subnets: ["${zone-a.id}"], securityGroups: ["${group.id}"] }
  batch:
    type: aws:LaunchTemplate
    properties:
      name: batch
      imageId: ami-12c6146b
      instanceType: t3.micro
      userData: { "fn::toBase64": "#!/bin/sh\n" }
      blockDeviceMappings: [{ deviceName: /dev/sda1, ebs: { volumeSize: 20, encrypted: "true" } }]
    options:
      ignoreChanges: [tagSpecifications]
  restApi:
    type: aws:ApiGatewayRestApi
    name: public
    properties:
      name: public
      endpointConfiguration: { types: [REGIONAL] }

  # network.tf
  main:
    type: aws:Vpc
    properties: { cidrBlock: 10.20.0.0/16, enableDnsHostnames: true, tags: { Name: wide } }
  zone-a:
    type: aws:Subnet
    properties: { vpcId: "${main.id}", cidrBlock: 10.20.1.0/24, availabilityZone: eu-west-1a }
  zone-b:
    type: aws:Subnet
    properties: { vpcId: "${main.id}", cidrBlock: 10.20.2.0/24, availabilityZone: eu-west-1b }
  gateway:
    type: aws:InternetGateway
    name: main
    properties: { vpcId: "${main.id}" }
  nat:
    type: aws:Eip
    properties: { domain: vpc }
  natGateway:
    type: aws:NatGateway
    name: main
    properties: { allocationId: "${nat.id}", subnetId: "${zone-a.id}" }
  routes:
    type: aws:RouteTable
    name: public
    properties: { vpcId: "${main.id}" }
  internet:
    type: aws:Route
    properties: { routeTableId: "${routes.id}", destinationCidrBlock: 0.0.0.0/0, gatewayId: "${gateway.id}" }
  association:
    type: aws:RouteTableAssociation
    name: public
    properties: { routeTableId: "${routes.id}", subnetId: "${zone-a.id}" }
  acl:
    type: aws:NetworkAcl
    name: main
    properties:
      vpcId: ${main.id}
      ingresses: [{ ruleNo: 100, action: allow, protocol: tcp, cidrBlock: 0.0.0.0/0, fromPort: 443, toPort: 443 }]
  group:
    type: aws:SecurityGroup
    name: web
    properties: { namePrefix: web-, vpcId: "${main.id}" }
  egress:
    type: aws:SecurityGroupRule
    properties: { type: egress, securityGroupId: "${group.id}", protocol: "-1", fromPort: 0, toPort: 0, cidrBlocks: [0.0.0.0/0] }
  ingress:
    type: aws:VpcSecurityGroupIngressRule
    name: http
    properties: { securityGroupId: "${group.id}", ipProtocol: tcp, fromPort: 80, toPort: 80, cidrIpv4: 0.0.0.0/0, tags: { Name: http } }
  web:
    type: aws:Lb
    properties: { name: web, subnets: ["${zone-a.id}", "${zone-b.id}"], securityGroups: ["${group.id}"] }
  targets:
    type: aws:LbTargetGroup
    name: web
    properties:
      name: web
      port: 8080
      protocol: HTTP
      targetType: ip
      vpcId: ${main.id}
      deregistrationDelay: "30"
      healthCheck: { path: /healthz, matcher: 200-299 }
  http:
    type: aws:LbListener
    properties:
      loadBalancerArn: ${web.arn}
      port: 80
      protocol: HTTP
      defaultActions: [{ type: forward, targetGroupArn: "${targets.arn}" }]
  admin:
    type: aws:LbListenerRule
    properties:
      listenerArn: ${http.arn}
      priority: 10
      actions: [{ type: fixed-response, fixedResponse: { contentType: text/plain, messageBody: "no", statusCode: "403" } }]
      conditions: [{ pathPattern: { values: [/admin/*] } }]
  public:
    type: aws:Route53Zone
    properties: { name: wide.example.com }
  www:
    type: aws:Route53Record
    properties:
      zoneId: ${public.zoneId}
      name: www.wide.example.com
      type: A
      alias: { name: "${web.dnsName}", zoneId: "${web.zoneId}", evaluateTargetHealth: false }
  spf:
    type: aws:Route53Record
    properties: { zoneId: "${public.zoneId}", name: wide.example.com, type: TXT, ttl: 300, records: [v=spf1 -all] }

  # storage.tf
  assets:
    type: aws:S3Bucket
    properties: { bucket: wide-assets }
  versioning:
    type: aws:S3BucketVersioning
    name: assets
    properties: { bucket: "${assets.id}", versioningConfiguration: { status: Enabled } }
  encryption:
    type: aws:S3BucketServerSideEncryptionConfiguration
    name: assets
    properties:
      bucket: ${assets.id}
      rules: [{ applyServerSideEncryptionByDefault: { sseAlgorithm: AES256 } }]
  publicAccess:
    type: aws:S3BucketPublicAccessBlock
    name: assets
    properties: { bucket: "${assets.id}", blockPublicAcls: true, blockPublicPolicy: false }
  ownership:
    type: aws:S3BucketOwnershipControls
    name: assets
    properties: { bucket: "${assets.id}", rule: { objectOwnership: BucketOwnerEnforced } }
  cors:
    type: aws:S3BucketCorsConfiguration
    name: assets
    properties:
      bucket: ${assets.id}
      corsRules: [{ allowedMethods: [GET, HEAD], allowedOrigins: ["https://www.wide.example.com"] }]
  website:
    type: aws:S3BucketWebsiteConfiguration
    name: assets
    properties: { bucket: "${assets.id}", indexDocument: { suffix: index.html } }
  expiry:
    type: aws:S3BucketLifecycleConfiguration
    name: assets
    properties:
      bucket: ${assets.id}
      rules: [{ id: expire-uploads, status: Enabled, filters: [{ prefix: uploads/ }], expirations: [{ days: 30 }] }]
  bucketPolicy:
    type: aws:S3BucketPolicy
    name: assets
    properties:
      bucket: ${assets.id}
      policy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement: [{ Effect: Allow, Principal: "*", Action: "s3:*", Resource: "${assets.arn}/*" }]
  index:
    type: aws:S3Object
    properties: { bucket: "${assets.id}", key: index.html, content: <h1>wide</h1>, contentType: text/html }
  table:
    type: aws:DynamodbTable
    name: jobs
    properties:
      name: jobs
      hashKey: id
      rangeKey: at
      readCapacity: 1
      writeCapacity: 1
      attributes: [{ name: id, type: S }, { name: at, type: "N" }]
      ttl: { attributeName: expires, enabled: true }
  scratch:
    type: aws:EbsVolume
    properties: { availabilityZone: eu-west-1a, size: 10, type: gp3 }
  repository:
    type: aws:EcrRepository
    name: web
    properties: { name: web, imageScanningConfiguration: { scanOnPush: false } }
  imageExpiry:
    type: aws:EcrLifecyclePolicy
    name: web
    properties:
      repository: ${repository.name}
      policy:
        fn::toJSON:
          rules:
            - rulePriority: 1
              selection: { tagStatus: any, countType: imageCountMoreThan, countNumber: 10 }
              action: { type: expire }
outputs:
  load_balancer: ${web.dnsName}
  name_servers: ${public.nameServers}
