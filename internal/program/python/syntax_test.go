package python

import "testing"

// The spellings are those of Pulumi's published SDKs.
func TestNamesAreThoseOfTheSDKs(t *testing.T) {
	for property, want := range map[string]string{
		"vpcId": "vpc_id", "ipv6CidrBlock": "ipv6_cidr_block", "s3Bucket": "s3_bucket", "b64Url": "b64_url", "podCIDRs": "pod_cidrs",
		"openXJsonSerDe": "open_x_json_ser_de", "lambda": "lambda_", "resourceName": "resource_name_", "opts": "opts_",
	} {
		if got := ParameterName(property); got != want {
			t.Errorf("%s is spelled %s, want %s", property, got, want)
		}
	}
}
