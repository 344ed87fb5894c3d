package secretscan

import (
	"bytes"
	"compress/gzip"
	"hash/maphash"
	"io"
	"slices"
	"unicode"
	"unicode/utf8"
)

// maxLayers is the maximum number of nested encodings that are decoded.
const maxLayers = 8

// Scanner searches text for the secrets of a Set. It is not safe for concurrent use. A nil Scanner finds nothing.
type Scanner struct {
	set   *Set
	found func(pattern int) bool
	seed  maphash.Seed
	// cleanHashes caches the hashes of recent texts without a secret, since most strings in a state recur.
	cleanHashes [1 << 12]uint64
	// seen contains the hashes of the current text's decoded layers, since different decoding orders can produce the same layer.
	seen map[uint64]bool
	// inflateBudget is the remaining number of bytes that the current text may decompress to.
	inflateBudget int64

	normalized []byte
	layers     [maxLayers]struct{ digits, decoded []byte }
}

// NewScanner returns a new scanner, or nil if the set is empty.
func (s *Set) NewScanner() *Scanner {
	if s == nil {
		return nil
	}
	return &Scanner{set: s, seed: maphash.MakeSeed(), seen: map[uint64]bool{}}
}

// ContainsSecret reports whether text contains a secret. It also returns true if text exceeds the decompression limit.
func (s *Scanner) ContainsSecret(text []byte) bool {
	if s == nil || len(text) < s.set.minLength {
		return false
	}
	hash := maphash.Bytes(s.seed, text)
	slot := &s.cleanHashes[hash%uint64(len(s.cleanHashes))]
	if *slot == hash {
		return false
	}
	if s.scanText(text, func(int) bool { return true }) {
		return true
	}
	*slot = hash
	return false
}

// FindSecrets returns the secrets that text contains.
func (s *Scanner) FindSecrets(text []byte) []Secret {
	if s == nil {
		return nil
	}
	var patterns []int
	s.scanText(text, func(pattern int) bool {
		patterns = append(patterns, pattern)
		return false
	})
	slices.Sort(patterns)
	var secrets []Secret
	for _, i := range slices.Compact(patterns) {
		secrets = append(secrets, s.set.patterns[i].secret)
	}
	return secrets
}

func (s *Scanner) scanText(text []byte, found func(pattern int) bool) bool {
	// Only a decompression bomb exceeds these limits.
	const maxRatio, maxInflated = 256, 64 << 20
	s.found, s.inflateBudget = found, min(maxRatio*int64(len(text)), maxInflated)
	clear(s.seen)
	return s.searchLayer(text) || s.decodeLayers(text, 0)
}

func (s *Scanner) searchLayer(text []byte) bool {
	s.normalized = appendNormalized(s.normalized[:0], text)
	return s.set.searchPatterns(s.normalized, s.found)
}

// decodeLayers decodes each encoding separately, since a secret may itself contain an escape sequence of another encoding.
func (s *Scanner) decodeLayers(text []byte, depth int) bool {
	if depth == maxLayers {
		return false
	}
	for _, unescape := range unescapers {
		unescaped := unescape(text)
		if unescaped != nil && s.markLayerSeen(unescaped) && (s.searchLayer(unescaped) || s.decodeLayers(unescaped, depth+1)) {
			return true
		}
	}
	return s.decodeRuns(text, base64Digits, depth) || s.decodeRuns(text, hexDigits, depth)
}

func (s *Scanner) markLayerSeen(layer []byte) bool {
	hash := maphash.Bytes(s.seed, layer)
	isNew := !s.seen[hash]
	s.seen[hash] = true
	return isNew
}

// decodeRuns decodes each run of digits of a in text. The offset of the encoded data in a run is unknown, so it tries each alignment.
func (s *Scanner) decodeRuns(text []byte, a *alphabet, depth int) bool {
	layer := &s.layers[depth]
	for len(text) > 0 {
		layer.digits, text = a.readDigitRun(layer.digits[:0], text)
		for offset := 0; offset < a.alignments && (len(layer.digits)-offset)*a.bits >= 8*s.set.minLength; offset++ {
			layer.decoded = a.appendBytes(layer.decoded[:0], layer.digits[offset:])
			if s.scanBinary(layer.decoded, depth+1) {
				return true
			}
		}
	}
	return false
}

// scanBinary scans decoded bytes. Most are not meaningful, so only gzip streams and valid text are decoded further.
func (s *Scanner) scanBinary(data []byte, depth int) bool {
	if s.searchLayer(data) || s.scanGzipStreams(data, depth) {
		return true
	}
	for len(data) > s.set.minLength {
		length := measureTextPrefix(data)
		if length > s.set.minLength && s.markLayerSeen(data[:length]) && s.decodeLayers(data[:length], depth) {
			return true
		}
		data = data[min(length+1, len(data)):]
	}
	return false
}

// measureTextPrefix returns the length of the longest prefix of data that is printable UTF-8.
func measureTextPrefix(data []byte) int {
	length := 0
	for length < len(data) {
		r, size := utf8.DecodeRune(data[length:])
		if r == utf8.RuneError || r < ' ' && !unicode.IsSpace(r) {
			break
		}
		length += size
	}
	return length
}

func (s *Scanner) scanGzipStreams(data []byte, depth int) bool {
	const gzipMagic = "\x1f\x8b\x08"
	for depth < maxLayers {
		start := bytes.Index(data, []byte(gzipMagic))
		if start < 0 {
			break
		}
		rest := bytes.NewReader(data[start:])
		if reader, err := gzip.NewReader(rest); err == nil {
			// Arbitrary bytes may follow the stream, so the data that was read before an error is scanned too.
			inflated, _ := io.ReadAll(io.LimitReader(reader, s.inflateBudget))
			s.inflateBudget -= int64(len(inflated))
			if s.inflateBudget == 0 || s.scanBinary(inflated, depth+1) {
				return true
			}
		}
		// The reader may have consumed the start of a second stream while it looked for another header.
		const header = 10
		data = data[max(start+1, len(data)-rest.Len()-header):]
	}
	return false
}
