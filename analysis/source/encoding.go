package source

import (
	"bytes"
	"errors"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

var errNotText = errors.New("it has NUL bytes, as UTF-32 does and UTF-16 without a byte-order mark: save it as UTF-8")

// Decode returns the text of saved bytes. A byte-order mark selects their encoding
// and is dropped; without one they are kept as they are, so that comments in a
// legacy encoding survive an edit.
func Decode(saved []byte) (string, error) {
	mark, marked := markOf(saved)
	text := saved[len(mark):]
	if marked != encoding.Nop {
		text, _ = marked.NewDecoder().Bytes(text) // it replaces what is malformed
	}
	const opening = 16 // in a wide encoding, the first characters show it
	if bytes.IndexByte(text[:min(opening, len(text))], 0) >= 0 {
		return "", errNotText
	}
	return string(text), nil
}

// encodeLike returns a text in the encoding of saved bytes.
func encodeLike(saved []byte, text string) ([]byte, error) {
	mark, marked := markOf(saved)
	encoded, err := marked.NewEncoder().String(text)
	return []byte(mark + encoded), err
}

// markOf returns the byte-order mark that saved opens with, and the encoding
// of the bytes that follow it.
func markOf(saved []byte) (string, encoding.Encoding) {
	for mark, marked := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": encoding.Nop,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xfe\xff":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			return mark, marked
		}
	}
	return "", encoding.Nop
}
