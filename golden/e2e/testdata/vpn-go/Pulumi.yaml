# The program is portedVPN, in match_test.go.
name: vpn
runtime: go
