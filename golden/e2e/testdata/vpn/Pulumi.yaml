# golden/estates/vpn, ported by hand. With generation set to 5 it is golden/estates/vpn-aws5.
name: vpn
runtime: yaml
config:
  generation: { type: string, default: "" }
resources:
  billingProvider:
    type: pulumi:providers:aws
    name: billing
    properties:
      region: us-east-1
      s3UsePathStyle: true
      skipRequestingAccountId: true
  psk:
    type: random:Password
    properties: { length: 24 }
  suffix:
    type: random:String
    properties: { length: 6, special: false, upper: false }
  main:
    type: aws:Vpc
    properties:
      cidrBlock: 10.8.0.0/16
      tags: { Name: vpn }
  public-0:
    type: aws:Subnet
    properties:
      vpcId: ${main.id}
      cidrBlock: 10.8.0.0/24
  public-1:
    type: aws:Subnet
    properties:
      vpcId: ${main.id}
      cidrBlock: 10.8.1.0/24
  group:
    type: aws:SecurityGroup
    name: vpn
    properties:
      name: vpn
      vpcId: ${main.id}
      ingresses:
        - { fromPort: 51820, toPort: 51820, protocol: udp, cidrBlocks: [0.0.0.0/0] }
  all:
    type: aws:VpcSecurityGroupEgressRule
    properties:
      securityGroupId: ${group.id}
      ipProtocol: "-1"
      cidrIpv4: 0.0.0.0/0
  role:
    type: aws:IamRole
    name: ssm
    properties:
      name: vpn${generation}-ssm
      assumeRolePolicy:
        fn::toJSON:
          Version: "2012-10-17"
          Statement:
            - { Effect: Allow, Action: "sts:AssumeRole", Principal: { Service: ec2.amazonaws.com } }
  profile:
    type: aws:IamInstanceProfile
    name: ssm
    properties:
      name: vpn${generation}-ssm
      role: ${role.name}
  instance:
    type: aws:Instance
    name: vpn
    properties:
      ami: ami-12c6146b
      instanceType: t3.nano
      subnetId: ${public-1.id}
      vpcSecurityGroupIds: ["${group.id}"]
      userData: "#!/bin/sh\necho up\n"
    options:
      ignoreChanges: [ami, userData, keyName]
  address:
    type: aws:Eip
    name: vpn
    properties: { domain: vpc }
  alerts:
    type: aws:SnsTopic
    properties:
      name: alerts${generation}
  billing:
    type: aws:SnsTopic
    properties:
      name: billing${generation}
    options:
      provider: ${billingProvider}
  mail:
    type: aws:SnsTopicSubscription
    properties:
      topicArn: ${alerts.arn}
      protocol: email
      endpoint: ops@example.com
  flowAB:
    type: aws:CloudwatchLogGroup
    name: flow-a.b
    properties:
      name: /vpn${generation}/a.b
      retentionInDays: 7
  flowCD:
    type: aws:CloudwatchLogGroup
    name: flow-c/d
    properties:
      name: /vpn${generation}/c/d
      retentionInDays: 7
  logs:
    type: aws:S3Bucket
    properties:
      bucket: vpn-logs-${suffix.result}
      forceDestroy: true
      timeouts: { create: 7m }
  parameter:
    type: aws:SsmParameter
    name: psk
    properties:
      name: /vpn${generation}/psk
      type: SecureString
      value: ${psk.result}
  peers:
    type: aws:DynamodbTable
    properties:
      name: peers${generation}
      billingMode: PAY_PER_REQUEST
      hashKey: id
      attributes:
        - { name: id, type: S }
outputs:
  ip: ${address.publicIp}
