package syntax

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lemmata/analysis/source"
)

type class uint8

const (
	endOfText class = iota
	identifier
	number
	quoted
	// A mark is punctuation, an operator or a keyword. Its text is in capitals,
	// and is the usual spelling if it has several.
	mark
	stray
)

type token struct {
	text       string
	start, end int32
	class      class
	startsLine bool
}

func (t token) span() source.Span { return source.Span{Start: int(t.start), End: int(t.end)} }

const formulaWords = "ASSUMPTION AXIOM CHALLENGE CLAIM CONJECTURE COROLLARY FACT FORMULA LAW LEMMA OBLIGATION " +
	"POSTULATE PROPOSITION SUBLEMMA THEOREM _TEST_"

var (
	formulaKeywords = setOf(formulaWords)
	keywords        = setOf(formulaWords + " ALL AND ANDTHEN ARRAY AS ASSUMING AUTO_REWRITE BEGIN BUT BY CASES CLOSURE CODATATYPE " +
		"COINDUCTIVE COND CONTAINING CONVERSION CORECURSIVE DATATYPE ELSE ELSIF END ENDASSUMING ENDCASES ENDCOND ENDIF ENDTABLE " +
		"EXISTS EXPORTING FALSE FORALL FROM FUNCTION HAS_TYPE IF IFF IMPLIES IMPORTING IN INDUCTIVE JUDGEMENT LAMBDA LET LIBRARY " +
		"MACRO MEASURE NONEMPTY_TYPE NOT O OF OR ORELSE RECURSIVE SUBTYPES SUBTYPE_OF TABLE THEN THEORY TRUE TYPE VAR WHEN WHERE WITH XOR")

	aliases = map[string]string{
		"∀": "FORALL", "∃": "EXISTS", "λ": "LAMBDA", "¬": "NOT", "≠": "/=", "NONEMPTY_TYPE": "TYPE", "§": ";",
		"∧": "AND", "&": "AND", "∨": "OR", "⇒": "IMPLIES", "=>": "IMPLIES", "⇔": "IFF", "<=>": "IFF",
	}

	// brackets gives the closing bracket of each pair that names an operator.
	brackets = map[string]string{
		"[|": "|]", "(|": "|)", "{|": "|}", "〈": "〉", "⟨": "⟩", "⟦": "⟧", "«": "»", "⟪": "⟫", "⌈": "⌉", "⌊": "⌋", "⌜": "⌝", "⌞": "⌟",
	}

	// symbols lists, by first byte and longest first, the symbols that are no words.
	symbols = func() (table [256][]string) {
		all := strings.Fields("( ) [ ] { } , ; . .. : :: := ::= :-> -> |-> | || ! ` @ [# #] (# #) (: :) {: :} [: :] ∀ ∃ ¬ ≠ § ∧ & ∨ ⇒ => ⇔ <=>")
		for opening, closing := range brackets {
			all = append(all, opening, closing, opening+closing)
		}
		for _, operators := range []map[string]int{infixLevels, prefixLevels} {
			for operator := range operators {
				all = append(all, operator)
			}
		}
		slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
		for _, text := range all {
			if keywords[text] == "" {
				table[text[0]] = append(table[text[0]], text)
			}
		}
		return table
	}()
)

// setOf maps each word to itself.
func setOf(words string) map[string]string {
	set := map[string]string{}
	for word := range strings.FieldsSeq(words) {
		set[word] = word
	}
	return set
}

// lex drops comments, and ends the tokens with one for the end of the text.
func lex(text string) []token {
	tokens := make([]token, 0, len(text)/4+1)
	startsLine, unclosed := true, false
	for at := len(text) - len(strings.TrimPrefix(text, "\ufeff")); at < len(text); {
		switch text[at] {
		case '\n', '\r':
			startsLine = true
			at++
		case ' ', '\t', '\f', '\v':
			at++
		case '%':
			if length := strings.IndexAny(text[at:], "\r\n"); length >= 0 {
				at += length
			} else {
				at = len(text)
			}
		default:
			class, word, length := stray, `"`, 1
			if !unclosed || text[at] != '"' { // if one string has no end, no later one has
				class, word, length = scan(text[at:])
			}
			unclosed = unclosed || class == stray && word == `"`
			tokens = append(tokens, token{word, int32(at), int32(at + length), class, startsLine})
			at, startsLine = at+length, false
		}
	}
	return append(tokens, token{start: int32(len(text)), end: int32(len(text)), startsLine: true})
}

func scan(text string) (c class, word string, length int) {
	switch first := text[0]; {
	case isDigit(first):
		length = numberLength(text)
		return number, text[:length], length
	case first == '"' || first == '\'':
		if length = quotedLength(text); length > 0 {
			return quoted, text[:length], length
		}
		return stray, text[:1], 1
	}
	if word = symbolAt(text); word != "" {
		return mark, usual(word), len(word)
	}
	if length = wordLength(text); length == 0 {
		_, length = utf8.DecodeRuneInString(text)
		return stray, text[:length], length
	}
	switch keyword := keywordOf(text[:length]); {
	case keyword == "":
		return identifier, text[:length], length
	case (keyword == "TYPE" || keyword == "CONVERSION" || keyword == "AUTO_REWRITE") && strings.IndexAny(text[length:min(length+1, len(text))], "+-") == 0:
		return mark, keyword, length + 1
	default:
		return mark, usual(keyword), length
	}
}

func usual(word string) string {
	if alias, ok := aliases[word]; ok {
		return alias
	}
	return word
}

func symbolAt(text string) string {
	for _, candidate := range symbols[text[0]] {
		if strings.HasPrefix(text, candidate) {
			return candidate
		}
	}
	return ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func numberLength(text string) int {
	isPart := isDigit
	length := 1
	if len(text) > 2 && text[0] == '0' && strings.IndexByte("xXoObB", text[1]) >= 0 && isHex(text[2]) {
		isPart, length = isHex, 2
	}
	for dots := 0; length < len(text); length++ {
		if text[length] == '.' && dots == 0 && length+1 < len(text) && isPart(text[length+1]) {
			dots++
		} else if !isPart(text[length]) {
			break
		}
	}
	return length
}

func isHex(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }

// quotedLength returns that of a string or a character, or 0 if it has no end.
func quotedLength(text string) int {
	const longestCharacter = 12
	for i := 1; i < len(text) && (text[0] == '"' || i < longestCharacter); i++ {
		if text[i] == '\\' {
			i++
		} else if text[i] == text[0] && (i > 1 || text[0] == '"') {
			return i + 1
		}
	}
	return 0
}

func wordLength(text string) (length int) {
	for length < len(text) {
		c := text[length]
		if 'a' <= c|0x20 && c|0x20 <= 'z' || isDigit(c) || c == '_' || c == '?' && length > 0 {
			length++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[length:])
		if c < utf8.RuneSelf || unicode.IsSpace(r) || symbolAt(text[length:]) != "" {
			break
		}
		length += size
	}
	return length
}

// keywordOf returns the keyword that word is, in whatever case, or "".
func keywordOf(word string) string {
	var upper [16]byte
	if word == "λ" {
		return word
	}
	if len(word) > len(upper) {
		return ""
	}
	for i := range len(word) {
		if upper[i] = word[i]; 'a' <= word[i] && word[i] <= 'z' {
			upper[i] -= 'a' - 'A'
		}
	}
	return keywords[string(upper[:len(word)])]
}
