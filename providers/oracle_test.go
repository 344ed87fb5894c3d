package providers_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfstate2pulumi/tfstate2pulumi/golden/testkit"
	"github.com/tfstate2pulumi/tfstate2pulumi/providers"
)

// difference is a catalog token that differs from the oracle's, and the reason.
type difference struct{ token, reason string }

// The aws oracle is of the package's version 6, and the catalog of version 7.
const (
	droppedV2   = "version 7 dropped the V2 suffix"
	renamedInV7 = "version 7 corrected the name"
)

var explainedDifferences = map[string]difference{
	"aws_chime_voice_connector_origination":       {"aws:chime/voiceConnectorOrigination:VoiceConnectorOrigination", renamedInV7},
	"aws_directory_service_conditional_forwarder": {"aws:directoryservice/conditionalForwarder:ConditionalForwarder", renamedInV7},
	"aws_directory_service_log_subscription":      {"aws:directoryservice/logSubscription:LogSubscription", renamedInV7},

	"aws_s3_bucket":                                      {formatS3Token("Bucket"), droppedV2},
	"aws_s3_bucket_accelerate_configuration":             {formatS3Token("BucketAccelerateConfiguration"), droppedV2},
	"aws_s3_bucket_acl":                                  {formatS3Token("BucketAcl"), droppedV2},
	"aws_s3_bucket_cors_configuration":                   {formatS3Token("BucketCorsConfiguration"), droppedV2},
	"aws_s3_bucket_lifecycle_configuration":              {formatS3Token("BucketLifecycleConfiguration"), droppedV2},
	"aws_s3_bucket_logging":                              {formatS3Token("BucketLogging"), droppedV2},
	"aws_s3_bucket_object_lock_configuration":            {formatS3Token("BucketObjectLockConfiguration"), droppedV2},
	"aws_s3_bucket_request_payment_configuration":        {formatS3Token("BucketRequestPaymentConfiguration"), droppedV2},
	"aws_s3_bucket_server_side_encryption_configuration": {formatS3Token("BucketServerSideEncryptionConfiguration"), droppedV2},
	"aws_s3_bucket_versioning":                           {formatS3Token("BucketVersioning"), droppedV2},
	"aws_s3_bucket_website_configuration":                {formatS3Token("BucketWebsiteConfiguration"), droppedV2},
}

func formatS3Token(class string) string {
	return "aws:s3/" + strings.ToLower(class[:1]) + class[1:] + ":" + class
}

// The oracle is each Pulumi provider's own record of its tokens, which the generator never reads.
func TestTokensMatchOracle(t *testing.T) {
	dir := testkit.GetSharedDir(t, "oracle")
	for _, m := range providers.Builtin() {
		info, err := m.Info()
		if err != nil {
			t.Fatal(err)
		}
		if info.BridgeVersion == "" {
			continue // Terraform's own provider has no bridged package
		}
		t.Run(info.Package, func(t *testing.T) {
			compareTokens(t, m, readOracle(t, filepath.Join(dir, info.Package+".tsv")))
		})
	}
}

func compareTokens(t *testing.T, m *providers.Mapping, oracle map[string]string) {
	t.Helper()
	shared, explained := 0, 0
	for _, tfType := range m.Types() {
		expected, known := oracle[tfType]
		if !known {
			continue
		}
		shared++
		if d, differs := explainedDifferences[tfType]; differs {
			if d.token == expected {
				t.Errorf("%s is listed as differing (%s), but the oracle matches", tfType, d.reason)
			}
			expected = d.token
			explained++
		}
		got, err := m.Describe(tfType, false)
		if err != nil || got.Token != expected {
			t.Errorf("%s: got %q, %v; expected %q", tfType, got.Token, err, expected)
		}
	}
	if shared == 0 {
		t.Error("the oracle has none of the catalog's types")
	}
	t.Logf("%d of %d types are in the oracle; %d differ for a listed reason", shared, len(m.Types()), explained)
}

// readOracle reads lines of a Terraform type, a tab and a token, after a comment and a heading.
func readOracle(t *testing.T, file string) map[string]string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	tokens := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if tfType, token, isPair := strings.Cut(strings.TrimSpace(line), "\t"); isPair {
			tokens[tfType] = token
		}
	}
	return tokens
}
