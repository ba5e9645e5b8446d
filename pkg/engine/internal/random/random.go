// Package random derives a string that matches a regular expression from a secret and the identity of a call.
//
// The derivation is a stored format: its results live in members as passwords, and a change would rotate them all.
//
//	key      = HMAC-SHA256(seed, len(site) ‖ site ‖ len(pattern) ‖ pattern ‖ ordinal)
//	block[i] = HMAC-SHA256(key, i)
//
// Numbers are 64 bits, big-endian. The pattern is walked from left to right, and each choice among n > 1 takes the
// next 64 bits of the blocks modulo n, rejecting the values that would favour some choices.
package random

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"hash"
	"math"
	"regexp/syntax"
	"unicode"
)

const (
	// DefaultPattern is that of random() without an argument.
	DefaultPattern = "[0-9a-z]{8}"
	// openRepeat is how far *, + and {n,} may go beyond their minimum.
	openRepeat = 16
	maxSteps   = 1 << 16
)

// printable is the range that "." and negated classes draw from.
var printable = []rune{' ', '~'}

// Call identifies one call of random().
type Call struct {
	// Site is the part of the policy that calls.
	Site    string
	Pattern string
	// Ordinal counts the earlier calls with the same site and pattern.
	Ordinal uint64
}

// String returns the call's value. Its errors never quote the pattern.
func String(seed []byte, call Call) (string, error) {
	pattern, err := syntax.Parse(call.Pattern, syntax.Perl)
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		return "", errors.New("invalid pattern: " + invalid.Code.String())
	} else if err != nil {
		return "", errors.New("invalid pattern")
	}
	var identity []byte
	for _, part := range []string{call.Site, call.Pattern} {
		identity = append(binary.BigEndian.AppendUint64(identity, uint64(len(part))), part...)
	}
	key := hmac.New(sha256.New, seed)
	key.Write(binary.BigEndian.AppendUint64(identity, call.Ordinal))

	g := generator{mac: hmac.New(sha256.New, key.Sum(nil))}
	if err := g.walk(pattern); err != nil {
		return "", err
	}
	return string(g.out), nil
}

type generator struct {
	mac    hash.Hash
	blocks uint64
	unread []byte
	steps  int
	out    []rune
}

// choose returns a uniform number below n.
func (g *generator) choose(n int) int {
	if n <= 1 {
		return 0
	}
	choices := uint64(n)
	for {
		if len(g.unread) == 0 {
			g.mac.Reset()
			g.mac.Write(binary.BigEndian.AppendUint64(nil, g.blocks))
			g.unread = g.mac.Sum(nil)
			g.blocks++
		}
		draw := binary.BigEndian.Uint64(g.unread)
		g.unread = g.unread[8:]
		if draw < math.MaxUint64-math.MaxUint64%choices {
			return int(draw % choices)
		}
	}
}

func (g *generator) walk(re *syntax.Regexp) error {
	g.steps++
	if g.steps > maxSteps || len(g.out) > maxSteps {
		return errors.New("the pattern asks for too long a string")
	}
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText:
		return nil
	case syntax.OpLiteral:
		g.literal(re)
		return nil
	case syntax.OpCharClass:
		return g.class(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return g.class(printable)
	case syntax.OpAlternate:
		return g.walk(re.Sub[g.choose(len(re.Sub))])
	case syntax.OpConcat, syntax.OpCapture:
		return g.repeat(re.Sub, 1, 1)
	case syntax.OpQuest:
		return g.repeat(re.Sub, 0, 1)
	case syntax.OpStar:
		return g.repeat(re.Sub, 0, -1)
	case syntax.OpPlus:
		return g.repeat(re.Sub, 1, -1)
	case syntax.OpRepeat:
		return g.repeat(re.Sub, re.Min, re.Max)
	default:
		return errors.New("the pattern has a word boundary, or matches nothing")
	}
}

func (g *generator) repeat(parts []*syntax.Regexp, least, most int) error {
	if most < 0 {
		most = least + openRepeat
	}
	for range least + g.choose(most-least+1) {
		for _, part := range parts {
			if err := g.walk(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// literal honours case folding, which is also how the parser represents a class such as [Aa].
func (g *generator) literal(re *syntax.Regexp) {
	for _, r := range re.Rune {
		if lower := unicode.ToLower(r); re.Flags&syntax.FoldCase != 0 && lower != r && g.choose(2) == 1 {
			r = lower
		}
		g.out = append(g.out, r)
	}
}

// class picks a character from sorted pairs of inclusive bounds.
func (g *generator) class(bounds []rune) error {
	low, high := rune(0), rune(unicode.MaxRune)
	if negated := len(bounds) > 0 && bounds[len(bounds)-1] == unicode.MaxRune; negated {
		low, high = printable[0], printable[1]
	}
	width := func(i int) int { return max(0, int(min(bounds[i+1], high)-max(bounds[i], low))+1) }
	total := 0
	for i := 0; i < len(bounds); i += 2 {
		total += width(i)
	}
	pick := g.choose(total)
	for i := 0; i < len(bounds); i += 2 {
		if pick < width(i) {
			g.out = append(g.out, max(bounds[i], low)+rune(pick))
			return nil
		}
		pick -= width(i)
	}
	return errors.New("a class in the pattern has no printable character")
}
