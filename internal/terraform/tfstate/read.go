package tfstate

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tfstate2pulumi/tfstate2pulumi/convert/report"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/diag"
	"github.com/tfstate2pulumi/tfstate2pulumi/internal/text/codec"
)

// MaxObjects bounds the objects of one state, and its resources. Large real states have tens of thousands.
const MaxObjects = 1_000_000

var errTooManyInstances = fmt.Errorf("the input exceeds the limit of %d instances", MaxObjects)

// rejection is the reason why an entire input cannot be read.
type rejection struct {
	code    report.Code
	message string
}

func newRejectionf(code report.Code, format string, args ...any) *rejection {
	return &rejection{code, fmt.Sprintf(format, args...)}
}

// Read parses a state. The State is never nil, but is complete only if the diagnostics contain no error.
// It references data, which must not be modified afterwards. passphrase decrypts OpenTofu's encrypted state, and may be empty.
func Read(data []byte, passphrase string) (*State, diag.List) {
	b := newBuilder()
	text, rejected := decodeStateText(data)
	if rejected == nil {
		rejected = b.readDocument(text, passphrase)
	}
	if rejected != nil {
		var diags diag.List
		diags.Errorf(rejected.code, "", "%s", rejected.message)
		return new(State), diags
	}
	if bytes.HasPrefix(data, []byte(utf16BOM)) && slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf }) {
		b.diags.Warnf(report.CodeRedirectedText, "", "The state is UTF-16, as written by Windows PowerShell's >, which can corrupt non-ASCII characters. "+
			"If the preview shows such values changing, save the state again with `cmd /c \"tofu state pull > FILE\"`.")
	}
	return &b.state, b.diags
}

// ReadLineageAndSerial returns the same lineage and serial as [Read], without validating the rest of the state.
// For the output of `show -json`, which has neither, it returns zero values.
func ReadLineageAndSerial(data []byte, passphrase string) (lineage string, serial uint64, err error) {
	b := newBuilder()
	b.headerOnly = true
	text, rejected := decodeStateText(data)
	if rejected == nil {
		rejected = b.readDocument(text, passphrase)
	}
	if rejected != nil {
		return "", 0, errors.New(rejected.message)
	}
	return b.state.Lineage, b.state.Serial, nil
}

// decodeStateText returns data as UTF-8 text, decompressed if necessary.
func decodeStateText(data []byte) ([]byte, *rejection) {
	if len(data) > codec.MaxDocumentSize {
		return nil, rejectUnreadableState(codec.ErrTooLarge)
	}
	// Decoding makes a copy, which for a large state is a quarter of the run's memory.
	if bytes.HasPrefix(data, []byte("{")) {
		return data, nil
	}
	if !IsCompressed(data) {
		return codec.DecodeText(data), nil
	}
	plaintext, err := gunzip(data)
	if errors.Is(err, codec.ErrTooLarge) {
		return nil, rejectUnreadableState(err)
	}
	if err != nil {
		return nil, rejectUnreadableState(errBadGzip)
	}
	return codec.DecodeText(plaintext), nil
}

// utf16BOM is the byte order mark that Windows PowerShell's > writes.
const utf16BOM = "\xff\xfe"

func (b *builder) readDocument(text []byte, passphrase string) *rejection {
	doc, err := b.scanDocument(text)
	if errors.Is(err, jsontext.ErrDuplicateName) {
		b.reset()
		text = eraseOverriddenMembers(text)
		doc, err = b.scanDocument(text)
	}
	switch {
	case errors.Is(err, errTooManyInstances):
		return rejectUnreadableState(err)
	case err != nil:
		return diagnoseText(doc, err)
	case doc.hasAnyMember("encryption_version", "encrypted_data") && (!b.headerOnly || !doc.hasAnyMember("lineage")):
		plaintext, rejected := decryptState(text, passphrase)
		if rejected != nil {
			return rejected
		}
		// Members outside the ciphertext are not authenticated, so they are discarded.
		b.reset()
		return b.readDocument(plaintext, "")
	case doc.hasAnyMember("encrypted_data"):
		// OpenTofu stores lineage and serial in plaintext.
		return b.readHeader(doc)
	}
	if rejected := diagnoseDocument(doc); rejected != nil {
		return rejected
	}
	if rejected := b.readHeader(doc); rejected != nil || b.headerOnly {
		return rejected
	}
	switch doc.getVersion() {
	case 4:
		err = b.readOutputs(doc)
	case 3:
		err = b.readVersion3(doc)
	default:
		err = b.readShow(doc)
	}
	if err != nil {
		return rejectUnreadableState(err)
	}
	return nil
}

func (b *builder) readHeader(doc *document) *rejection {
	for _, err := range []error{
		unmarshalMember(doc, "lineage", &b.state.Lineage),
		unmarshalMember(doc, "serial", &b.state.Serial),
		unmarshalMember(doc, "terraform_version", &b.state.TerraformVersion),
	} {
		if err != nil {
			return rejectUnreadableState(err)
		}
	}
	return nil
}

// rejectUnreadableState returns the rejection for cause, which must not quote the state.
func rejectUnreadableState(cause error) *rejection {
	switch {
	case errors.Is(cause, errTooManyInstances), errors.Is(cause, codec.ErrTooLarge), errors.Is(cause, codec.ErrJSONTooDeep):
		return newRejectionf(report.CodeTooLarge, "The state cannot be read: %v. If the state is valid, split it with `tofu state mv -state-out FILE`.", cause)
	case errors.Is(cause, errBadGzip):
		return newRejectionf(report.CodeInvalidGzip, "The state cannot be read: %v. Fetch it again, as a binary file.", cause)
	default:
		return newRejectionf(report.CodeInvalidJSON, "The state cannot be read: %v. Pull it again with `tofu state pull`.", cause)
	}
}
