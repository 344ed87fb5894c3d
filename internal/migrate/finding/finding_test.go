package finding

import (
	"strings"
	"testing"
)

func TestQuoteMessageTruncatesMiddleOfStackTrace(t *testing.T) {
	quoted := QuoteMessage("Traceback\n" + strings.Repeat("  at frame\n", 500) + "KeyError: region")
	if !strings.Contains(quoted, "Traceback") || !strings.HasSuffix(quoted, "KeyError: region.") || len(quoted) > 900 {
		t.Errorf("got %q", quoted)
	}
}
