package syntax

import (
	"slices"
	"sort"
	"strings"

	"lemmata/analysis/source"
)

// Token is a word, a string or a punctuation mark.
type Token struct {
	Text   string
	Offset int
	// StartsLine is set if no token precedes this one on its line.
	StartsLine bool
}

// Span returns where the token stands.
func (t Token) Span() source.Span { return source.Span{Start: t.Offset, End: t.Offset + len(t.Text)} }

// Tokens is a run of tokens, such as a term that is yet to be parsed.
type Tokens []Token

// Span returns where a run of one or more tokens stands.
func (ts Tokens) Span() source.Span { return ts[0].Span().To(ts[len(ts)-1].Span()) }

// Index returns the place of the first word outside brackets, or -1.
func (ts Tokens) Index(word string) int {
	depth := 0
	for i, t := range ts {
		if depth == 0 && t.Text == word {
			return i
		}
		depth += nesting(t.Text)
	}
	return -1
}

// Within returns the tokens that start in a span.
func (ts Tokens) Within(span source.Span) Tokens {
	from := func(offset int) int { return sort.Search(len(ts), func(i int) bool { return ts[i].Offset >= offset }) }
	return ts[from(span.Start):from(span.End)]
}

// Texts returns the words.
func (ts Tokens) Texts() (texts []string) {
	for _, t := range ts {
		texts = append(texts, t.Text)
	}
	return texts
}

func (ts Tokens) words() map[string]bool {
	words := map[string]bool{}
	for _, t := range ts {
		words[t.Text] = true
	}
	return words
}

func nesting(text string) int {
	switch text {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

const (
	blanks      = " \t\r\n\f\v"
	punctuation = "()[]{},;"
)

var endsWord = func() (ends [256]bool) {
	for _, c := range blanks + punctuation {
		ends[c] = true
	}
	return ends
}()

// Lex returns the tokens of a text.
func Lex(text string) Tokens {
	l := lexer{text: text}
	l.run()
	return l.tokens
}

// lexer splits text at blanks and punctuation, and drops comments.
type lexer struct {
	text   string
	tokens Tokens
	// commentLike holds the keywords of operators that open like a comment.
	commentLike []string
	// naming is set between the word op and the colon on the same line, and
	// inTerm between the word that opens an equation or a command and its period.
	naming, inTerm bool
	// unclosed is set once a block comment has had no end, as then no later one has.
	unclosed bool
}

func (l *lexer) run() {
	l.tokens = make(Tokens, 0, len(l.text)/3)
	startsLine := true
	for at := len(l.text) - len(strings.TrimPrefix(l.text, "\ufeff")); at < len(l.text); {
		switch c := l.text[at]; c {
		case '\n', '\r':
			startsLine, l.naming = true, false
			at++
		case ' ', '\t', '\f', '\v':
			at++
		default:
			word := l.wordAt(at)
			if length := l.commentAt(at, word, startsLine); length > 0 {
				at += length
				continue
			}
			l.noteContext(word)
			l.tokens = append(l.tokens, Token{Text: word, Offset: at, StartsLine: startsLine})
			at, startsLine = at+len(word), false
		}
	}
}

func (l *lexer) wordAt(at int) string {
	rest := l.text[at:]
	if endsWord[rest[0]] {
		return rest[:1]
	}
	if rest[0] == '"' {
		for i := 1; i < len(rest); i++ {
			switch rest[i] {
			case '\\':
				i++
			case '"':
				return rest[:i+1]
			}
		}
	}
	end := 1
	for end < len(rest) && !endsWord[rest[end]] {
		end++
	}
	return rest[:end]
}

// commentAt returns the length of the comment that word opens, or 0.
func (l *lexer) commentAt(at int, word string, startsLine bool) int {
	rest := l.text[at:]
	if strings.HasPrefix(word, "#|") && !l.unclosed {
		if end := strings.Index(rest[2:], "|#"); end >= 0 {
			return end + 4
		}
		l.unclosed = true
	}
	switch {
	case !opensLikeComment(word):
		return 0
	case l.naming && (strings.HasSuffix(word, "_") || strings.HasSuffix(l.tokens[len(l.tokens)-1].Text, "_")):
		return 0
	case l.inTerm && !startsLine && slices.Contains(l.commentLike, word):
		return 0
	}
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return end
	}
	return len(rest)
}

func opensLikeComment(word string) bool {
	return strings.HasPrefix(word, "--") || strings.HasPrefix(word, "**")
}

func (l *lexer) noteContext(word string) {
	class := notKeyword
	if 'a' < word[0] && word[0] < 'z' {
		class = keywords[word]
	}
	switch {
	case word == ":", word == ".":
		l.naming, l.inTerm = false, l.inTerm && word != "."
	case class == equationWord, class == reduceWord, class == letWord:
		l.inTerm = true
	case class == operatorWord:
		l.naming, l.inTerm = true, false
	case class == moduleWord, class == openWord:
		l.naming, l.inTerm = false, false
	case l.naming:
		for keyword := range strings.SplitSeq(word, "_") {
			if opensLikeComment(keyword) && !slices.Contains(l.commentLike, keyword) {
				l.commentLike = append(l.commentLike, keyword)
			}
		}
	}
}

// AfterStatement returns where a new line can start after the statement that
// ends at offset: past a final period or comment, but before any other code.
func AfterStatement(file *source.File, offset int) int {
	line := file.LineSpan(file.Line(offset))
	rest := strings.TrimLeft(file.Text[offset:line.End], " \t.")
	if rest == "" || strings.HasPrefix(rest, "--") || strings.HasPrefix(rest, "**") {
		return line.End
	}
	return offset
}
