name        = "reef"
size        = 3
ratio       = 2
tags        = { Team = "sailors", On_Call = "0123" }
pools       = { blue = { length = 3 }, "red.1" = { length = 4, motto = "never-slip" } }
with_audit  = true
audit_level = "paranoid"
token       = "hidden-prod-token"
labels      = { hidden-prod-key = "hidden-prod-label" }
