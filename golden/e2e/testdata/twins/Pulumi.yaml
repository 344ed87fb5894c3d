name: twins
runtime: yaml
resources:
  castor:
    type: random:Id
    properties: { byteLength: 4 }
  pollux:
    type: random:Id
    properties: { byteLength: 4 }
  helen:
    type: random:Id
    properties: { byteLength: 16 }
