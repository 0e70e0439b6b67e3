package facts

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"lemmata/analysis/source"
)

type kind int

const (
	endOfFile kind = iota
	fullStop
	name
	operator
	variable
	literal // a number or a string
	punctuation
	invalid
)

// token has one spelling for each value, or if it is invalid a message.
type token struct {
	kind kind
	text string
	source.Span
}

const (
	symbols = `+-*/\^<>=~:.?@#&$`
	notUTF8 = "this is not UTF-8: save the file in that encoding"
)

var (
	number = regexp.MustCompile(`^-?(0'(\\.|''|[^\\'\r\n])|0x[[:xdigit:]]+|0o[0-7]+|0b[01]+|\d+(_\d+)*(\.\d+)?([eE][-+]?\d+)?)`)
	escape = regexp.MustCompile(`(?s)\\\r\n|\\x[[:xdigit:]]+\\|\\[0-7]+\\|\\u[[:xdigit:]]{4}|\\U[[:xdigit:]]{8}|\\.`)
)

// scan returns the first token from an offset on.
func scan(text string, at int) token {
	for at < len(text) {
		rest := text[at:]
		switch r, width := utf8.DecodeRuneInString(rest); {
		case unicode.IsSpace(r):
			at += width
		case r == '%' || at == 0 && strings.HasPrefix(rest, "#!"):
			at += lengthWhile(rest, func(r rune) bool { return r != '\n' && r != '\r' })
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return token{invalid, "this comment has no `*/`", source.Span{Start: at, End: len(text)}}
			}
			at += length + 4
		default:
			kind, spelling, length := classify(rest)
			return token{kind, spelling, source.Span{Start: at, End: at + length}}
		}
	}
	return token{endOfFile, "", source.Span{Start: at, End: at}}
}

func classify(text string) (_ kind, spelling string, length int) {
	r, width := utf8.DecodeRuneInString(text)
	switch unsigned := strings.TrimPrefix(text, "-"); {
	case unsigned != "" && '0' <= unsigned[0] && unsigned[0] <= '9':
		written := number.FindString(text)
		return literal, spellNumber(written), len(written)
	case r == '_' || unicode.IsLetter(r):
		word := text[:lengthWhile(text, isInWord)]
		if isName(word) {
			return name, word, len(word)
		}
		return variable, word, len(word)
	case r == '\'' || r == '"' || r == '`':
		return quoted(text)
	case strings.ContainsRune("()[]{},|", r):
		return punctuation, text[:1], 1
	case r == '!' || r == ';':
		return operator, text[:1], 1
	case strings.ContainsRune(symbols, r):
		length = lengthWhile(text, func(r rune) bool { return strings.ContainsRune(symbols, r) })
		if text[:length] == "." || strings.HasPrefix(text, "./*") {
			return fullStop, ".", 1
		}
		return operator, text[:length], length
	case r == utf8.RuneError:
		return invalid, notUTF8, width
	}
	return invalid, strconv.QuoteRune(r) + " can only stand in quotes", width
}

func lengthWhile(text string, test func(rune) bool) int {
	return len(text) - len(strings.TrimLeftFunc(text, test))
}

func isInWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

// isName reports whether an atom needs no quotes.
func isName(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsLetter(first) && !unicode.IsUpper(first) && lengthWhile(word, isInWord) == len(word)
}

// quoted reads an atom or a string, which ends on its own line unless a
// backslash continues it.
func quoted(text string) (_ kind, spelling string, length int) {
	quote := text[:1]
	var value strings.Builder
	for length = 1; length < len(text) && text[length] != '\n' && text[length] != '\r'; {
		rest := text[length:]
		switch {
		case rest[0] == '\\' && len(rest) > 1:
			written := escape.FindString(rest)
			value.WriteString(unescape(written))
			length += len(written)
		case strings.HasPrefix(rest, quote+quote):
			value.WriteString(quote)
			length += 2
		case rest[:1] != quote:
			value.WriteByte(rest[0])
			length++
		case !utf8.ValidString(text[:length]):
			return invalid, notUTF8, length + 1
		case quote != "'":
			return literal, strconv.Quote(value.String()), length + 1
		default:
			return name, spellAtom(value.String()), length + 1
		}
	}
	return invalid, "this quote is not closed on its line", length
}

func unescape(written string) string {
	digits, base := strings.Trim(written, `\`), 8
	if rest, isHexadecimal := strings.CutPrefix(digits, "x"); isHexadecimal {
		digits, base = rest, 16
	}
	if code, err := strconv.ParseInt(digits, base, 32); err == nil {
		return string(rune(code))
	}
	if r, _, _, err := strconv.UnquoteChar(written, 0); err == nil {
		return string(r)
	}
	return strings.Trim(written[1:], "\r\n")
}

func spellAtom(value string) string {
	if isName(value) {
		return value
	}
	var inner strings.Builder
	for _, r := range value {
		switch {
		case r == '\\' || r == '\'':
			inner.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			inner.WriteRune(r)
		default:
			fmt.Fprintf(&inner, `\x%x\`, r)
		}
	}
	return "'" + inner.String() + "'"
}

func spellNumber(written string) string {
	const maxDigits = 100 // converting more would take quadratic time
	sign, character, isCharacter := strings.Cut(written, "0'")
	base := 10
	switch {
	case len(written) > maxDigits:
		return written
	case isCharacter:
		if character[0] == '\\' {
			character = unescape(character)
		}
		r, _ := utf8.DecodeRuneInString(character)
		return sign + strconv.Itoa(int(r))
	case strings.ContainsAny(written, "xob"):
		base = 0
	}
	written = strings.ReplaceAll(written, "_", "")
	if integer, ok := new(big.Int).SetString(written, base); ok {
		return integer.String()
	}
	value, err := strconv.ParseFloat(written, 64)
	if err != nil {
		return written
	}
	if written = strconv.FormatFloat(value, 'g', -1, 64); !strings.ContainsAny(written, ".e") {
		written += ".0" // Prolog tells 1.0 from 1
	}
	return written
}
