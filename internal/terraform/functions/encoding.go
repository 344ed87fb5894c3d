package functions

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
)

func encodeBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func decodeBase64(encoded string) (string, error) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err == nil && !utf8.Valid(data) {
		return "", errors.New("the decoded bytes are not UTF-8")
	}
	return string(data), err
}

func encodeBase64Gzip(text string) (string, error) {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	_, err := io.WriteString(writer, text)
	// Terraform's output contains the empty block that Flush writes.
	err = errors.Join(err, writer.Flush(), writer.Close())
	return base64.StdEncoding.EncodeToString(compressed.Bytes()), err
}

func decodeBase64Gzip(encoded string) (string, error) {
	compressed, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", err
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		return "", err
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(reader, maxSize+1)); err != nil {
		return "", err
	}
	if text.Len() > maxSize {
		return "", ErrUnknown
	}
	return text.String(), nil
}

func findCharacterEncoding(name string) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(name)
	if err != nil || found == nil {
		return nil, errors.New("the character encoding is not supported")
	}
	return found, nil
}

func encodeTextBase64(text, encodingName string) (string, error) {
	characters, err := findCharacterEncoding(encodingName)
	if err != nil {
		return "", err
	}
	encoded, err := characters.NewEncoder().String(text)
	return encodeBase64(encoded), err
}

func decodeTextBase64(encoded, encodingName string) (string, error) {
	characters, err := findCharacterEncoding(encodingName)
	if err != nil {
		return "", err
	}
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil {
		return "", err
	}
	text, err := characters.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return "", errors.New("the decoded bytes are invalid in the specified character encoding")
	}
	return string(text), nil
}
