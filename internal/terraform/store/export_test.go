package store

const (
	FailureAttempts  = failureAttempts
	ThrottleAttempts = throttleAttempts
	RegionHeader     = regionHeader
)

var HashCustomerKey = hashCustomerKey

var ReadPathOrContents = readPathOrContents
