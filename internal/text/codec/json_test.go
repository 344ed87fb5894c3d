package codec

import (
	"strings"
	"testing"
)

type versionedFile struct {
	Version int    `json:"version"`
	Serial  uint64 `json:"serial"`
}

func TestParseVersionedAcceptsByteOrderMark(t *testing.T) {
	var actual versionedFile
	err := ParseVersionedJSON([]byte("\ufeff"+`{"version": 3, "serial": 9007199254740993}`), 3, &actual)
	if err != nil || actual != (versionedFile{3, 9007199254740993}) {
		t.Errorf("got %+v, %v", actual, err)
	}
}

func TestParseVersionedRejectsOtherVersions(t *testing.T) {
	for text, expected := range map[string]string{
		`{"version": 4}`:   `is 4, and this release reads version 3. Use a newer release`,
		`{"serial": 1}`:    `"version" is 0`,
		`null`:             `"version" is 0`,
		`{"version": "1"}`: "at line 1",
	} {
		if err := ParseVersionedJSON([]byte(text), 3, new(versionedFile)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", text, err, expected)
		}
	}
}
