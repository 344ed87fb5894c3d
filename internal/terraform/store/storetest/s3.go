package storetest

import (
	"encoding/json"
	"fmt"
	"net/http"
)

// ServeDynamoDB is a fake DynamoDB handler. Its only lock is that of b/net, in the table "locks".
func ServeDynamoDB(w http.ResponseWriter, r *http.Request) {
	var request struct {
		TableName      string
		Key            struct{ LockID struct{ S string } }
		ConsistentRead bool
	}
	_ = json.NewDecoder(r.Body).Decode(&request)
	switch {
	case request.TableName == "denied":
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprintf(w, `{"__type": "AccessDeniedException", "message": %q}`, Secret)
	case request.TableName == "locks" && request.Key.LockID.S == "b/net" && request.ConsistentRead:
		fmt.Fprintf(w, `{"Item": {"Info": {"S": %q}}}`, LockInfo)
	default:
		fmt.Fprint(w, "{}")
	}
}

// BuildS3BackendRecord returns the record of an s3 backend in s. extraSettings contains additional JSON members, with a leading comma.
func BuildS3BackendRecord(s *Bucket, key, extraSettings string) string {
	return BuildBackendRecord("s3", fmt.Sprintf(`{"bucket": "b", "key": %q, "region": "eu-west-1", "endpoints": {"s3": %q, "sts": %[2]q, "dynamodb": %[2]q}%s}`, key, s.URL, extraSettings))
}
