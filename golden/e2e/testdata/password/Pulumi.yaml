name: password
runtime: yaml
resources:
  db:
    type: random:Password
    properties: { length: 24, special: false }
outputs:
  password: ${db.result}
