package codec

import "testing"

func TestDecodeTextDetectsByteOrderMark(t *testing.T) {
	const expected = "{é\r\n"
	for name, input := range map[string]string{
		"UTF-8":             expected,
		"UTF-8 with a mark": "\xef\xbb\xbf" + expected,
		"little-endian":     "\xff\xfe{\x00\xe9\x00\r\x00\n\x00",
		"big-endian":        "\xfe\xff\x00{\x00\xe9\x00\r\x00\n",
	} {
		if got := DecodeText([]byte(input)); string(got) != expected {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestFormatPositionCountsCharacters(t *testing.T) {
	const before = "{\n\"本番\": "
	if got := formatPosition([]byte(before+"x}"), int64(len(before))); got != "line 2, column 7" {
		t.Errorf("got %s", got)
	}
}
