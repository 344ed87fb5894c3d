package store

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"github.com/tfstate2pulumi/tfstate2pulumi/internal/terraform/location"
)

// readTableLock reads the S3 backend's lock from DynamoDB.
func (s *s3Store) readTableLock(ctx context.Context, p location.Location) (holder string, locked bool, err error) {
	table := p.Options.Get(location.OptionLockTable)
	client := dynamodb.NewFromConfig(s.config, func(o *dynamodb.Options) {
		setEndpoint(&o.BaseEndpoint, p.Options.Get(location.OptionLockEndpoint), "AWS_ENDPOINT_URL_DYNAMODB", "AWS_DYNAMODB_ENDPOINT")
	})
	response, err := client.GetItem(ctx, &dynamodb.GetItemInput{
		TableName:      &table,
		Key:            map[string]types.AttributeValue{"LockID": &types.AttributeValueMemberS{Value: p.Host + "/" + p.Path}},
		ConsistentRead: new(true),
	})
	if err != nil {
		return "", false, fmt.Errorf("reading the lock in the table %q: %w. "+
			"Check that the table exists and allows dynamodb:GetItem", table, simplifyError(err))
	}
	if len(response.Item) == 0 {
		return "", false, nil
	}
	if info, ok := response.Item["Info"].(*types.AttributeValueMemberS); ok {
		return formatLockHolder([]byte(info.Value)), true, nil
	}
	return unknownHolder, true, nil
}
