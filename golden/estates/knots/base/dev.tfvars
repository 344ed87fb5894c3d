name       = "knot"
size       = 1
ratio      = 0.5
tags       = { Team = "core" }
pools      = { blue = { length = 2 } }
with_audit = false
token      = "hidden-dev-token"
labels     = { hidden-dev-key = "hidden-dev-label" }
