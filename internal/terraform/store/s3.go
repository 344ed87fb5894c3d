package store

import (
	"cmp"
	"context"
	"crypto/md5" //nolint:gosec // S3 requires the MD5 digest of a customer-provided key.
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

const regionHeader = "X-Amz-Bucket-Region"

type s3Store struct {
	client *s3.Client
	bucket string
	config aws.Config
	// customerKey is the key of SSE-C in base64, if there is one.
	customerKey string
}

func (cs *Clients) openS3(ctx context.Context, p location.Location) (remoteClient, error) {
	cfg, transport, err := cs.loadAWSConfig(ctx, p)
	if err != nil {
		return nil, err
	}
	newClient := func() *s3.Client {
		return s3.NewFromConfig(cfg, func(o *s3.Options) {
			setEndpoint(&o.BaseEndpoint, p.Options.Get(location.OptionEndpoint), "AWS_ENDPOINT_URL_S3", "AWS_S3_ENDPOINT")
			o.UsePathStyle = p.IsEnabled(location.OptionPathStyle)
		})
	}
	if p.Options.Get(location.OptionRegion) == "" {
		cfg.Region = cmp.Or(fetchBucketRegion(ctx, newClient(), p.Host), cfg.Region)
	}
	key := p.Credentials.GetStringOrEnv("sse_customer_key", "AWS_SSE_CUSTOMER_KEY")
	return &bucket{store: &s3Store{client: newClient(), bucket: p.Host, config: cfg, customerKey: key}, transport: transport}, nil
}

// fetchBucketRegion returns the region of the bucket name, which S3 includes even in an error response.
func fetchBucketRegion(ctx context.Context, client *s3.Client, name string) string {
	head, err := client.HeadBucket(ctx, &s3.HeadBucketInput{Bucket: &name})
	if err == nil {
		return aws.ToString(head.BucketRegion)
	}
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.Response != nil {
		return response.Response.Header.Get(regionHeader)
	}
	return ""
}

func (s *s3Store) downloadObject(ctx context.Context, key string, length int64) ([]byte, error) {
	input := &s3.GetObjectInput{Bucket: &s.bucket, Key: &key}
	if length != unlimitedLength {
		input.Range = new(formatRangeHeader(length))
	}
	secret, err := base64.StdEncoding.DecodeString(s.customerKey)
	if err != nil {
		return nil, errors.New("the customer's encryption key is not base64. Check AWS_SSE_CUSTOMER_KEY")
	}
	if len(secret) > 0 {
		sum := md5.Sum(secret) //nolint:gosec // See the import.
		input.SSECustomerAlgorithm, input.SSECustomerKey = new(customerCipher), &s.customerKey
		input.SSECustomerKeyMD5 = new(base64.StdEncoding.EncodeToString(sum[:]))
	}
	object, err := s.client.GetObject(ctx, input)
	if err != nil {
		return nil, err
	}
	return readBody(object.Body)
}

func (s *s3Store) listPage(ctx context.Context, prefix, token string) (keys []string, next string, err error) {
	listing, err := s.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{
		Bucket: &s.bucket, Prefix: toOptionalString(prefix), ContinuationToken: toOptionalString(token),
	})
	if err != nil {
		return nil, "", err
	}
	for _, object := range listing.Contents {
		keys = append(keys, aws.ToString(object.Key))
	}
	return keys, aws.ToString(listing.NextContinuationToken), nil
}

func (s *s3Store) parseErrorResponse(err error) (errorResponse, bool) {
	response, ok := errors.AsType[*smithyhttp.ResponseError](err)
	if !ok || response.Response == nil || response.HTTPStatusCode() < http.StatusMultipleChoices {
		return errorResponse{}, false
	}
	r := errorResponse{status: response.HTTPStatusCode()}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		r.code = api.ErrorCode()
	}
	r.isBucketMissing = r.code == codeNoBucket
	if region := response.Response.Header.Get(regionHeader); region != "" && region != s.config.Region {
		r.remedy = fmt.Sprintf("The bucket is in %s, so add ?region=%[1]s to the location", region)
	} else if strings.HasPrefix(r.code, "Expired") {
		r.remedy = "Renew the AWS credentials"
	}
	return r, true
}

func (*s3Store) getAccessAdvice() string {
	return "Use a profile or role with s3:GetObject and s3:ListBucket, and kms:Decrypt if the bucket uses KMS"
}

func (s *s3Store) readLock(ctx context.Context, b *bucket, p location.Location) (holder string, locked bool, err error) {
	hasTable := p.Options.Get(location.OptionLockTable) != ""
	if hasTable {
		holder, locked, err = s.readTableLock(ctx, p)
		if locked || err != nil {
			return holder, locked, err
		}
	}
	holder, locked, err = b.readLockFile(ctx, p.Path+location.LockSuffix)
	switch {
	case !errors.Is(err, ErrDenied) || p.IsEnabled(location.OptionLockFile):
		return holder, locked, err
	case hasTable:
		// An IAM policy for DynamoDB locking may deny access to the lock file.
		return "", false, nil
	}
	return "", false, fmt.Errorf("%w, because access to the lock file was denied", ErrLockUnknown)
}
