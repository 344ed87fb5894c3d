name: old-random
runtime: yaml
resources:
  key:
    type: random:Id
    properties: { byteLength: 8, prefix: k- }
  port:
    type: random:Integer
    properties: { min: 1024, max: 65535 }
  db:
    type: random:Password
    properties: { length: 20, overrideSpecial: "!#", minUpper: 2 }
  host:
    type: random:Pet
    properties:
      keepers: { image_id: one }
  zones:
    type: random:Shuffle
    properties: { inputs: [a, b, c], resultCount: 2 }
  letters:
    type: random:String
    # Later releases renamed number to numeric.
    properties: { length: 8, special: false, numeric: false }
  tenant:
    type: random:Uuid
