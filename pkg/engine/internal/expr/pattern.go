package expr

import (
	"io"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/google/cel-go/common/types/ref"
)

// The prices of regular expressions. Matching takes the text's length times the pattern's states, but a short pattern can
// be costly to parse and have millions of states, and finding all matches can take quadratic time.
const (
	// ordinaryStates is how many a pattern may have for its compilation to be free.
	ordinaryStates = 2000
	costPerState   = 50
	ordinaryGroups = 32
	runesPerState  = 100
	// A Unicode class is copied from a table, and a range that ignores case is walked character by character.
	costPerTable       = 1000
	costPerFoldedRange = 50_000
	// ordinaryText is the length below which even quadratic time is short.
	ordinaryText = 1000
)

var (
	foldsCase = regexp.MustCompile(`\(\?[a-zA-Z]*i`)
	wideRange = regexp.MustCompile(`-(\\x\{|[^\x00-\x{7ff}])`)
)

// costToParse is 0 for the usual patterns.
func costToParse(pattern string) uint64 {
	cost := uint64(max(len(pattern)-ordinaryStates, 0)) * costPerState
	cost += uint64(max(strings.Count(pattern, `\p`)+strings.Count(pattern, `\P`)-4, 0)) * costPerTable
	if strings.Contains(pattern, "(?") && foldsCase.MatchString(pattern) {
		cost += uint64(len(wideRange.FindAllStringIndex(pattern, -1))) * costPerFoldedRange
	}
	return cost
}

// patternSize is what a pattern takes once it is compiled.
type patternSize struct {
	states, groups uint64
	// bulk is like states, but counts a large class as many.
	bulk uint64
	// toCompile is a cost. If that is past the limit, the rest is not known.
	toCompile uint64
}

func sizeOfPattern(pattern string, limit uint64) patternSize {
	length := uint64(len(pattern))
	size := patternSize{states: length, bulk: length, groups: uint64(strings.Count(pattern, "(")), toCompile: costToParse(pattern)}
	if size.toCompile > limit {
		return size
	}
	if strings.Contains(pattern, "{") {
		if parsed, err := syntax.Parse(pattern, syntax.Perl); err == nil {
			size.states, size.bulk = statesOf(parsed)
			size.toCompile += product(max(size.bulk, ordinaryStates)-ordinaryStates, costPerState)
		}
	}
	if size.groups > ordinaryGroups {
		size.toCompile += product(size.states, size.groups) / 2
	}
	return size
}

// statesOf estimates the size of a compiled pattern, in which a counted repetition is written out.
func statesOf(re *syntax.Regexp) (states, bulk uint64) {
	states, bulk = 1, 1+uint64(len(re.Rune))/runesPerState
	if re.Op == syntax.OpLiteral {
		states, bulk = uint64(len(re.Rune)), uint64(len(re.Rune))
	}
	for _, sub := range re.Sub {
		subStates, subBulk := statesOf(sub)
		times := uint64(max(1, re.Min, re.Max))
		states, bulk = states+subStates*times, bulk+subBulk*times
	}
	return states, bulk
}

// perTextUnit is the cost of matching ten bytes. Each state carries the positions of all groups.
func (s patternSize) perTextUnit() uint64 { return (1 + s.states/4) * (1 + s.groups/ordinaryGroups) }

func (s patternSize) toMatch(text ref.Val) uint64 {
	return s.toCompile + product(1+textCost(text), s.perTextUnit())
}

func matching(args []ref.Val, limit uint64) uint64 {
	return sizeOfPattern(textOf(args[1]), limit).toMatch(args[0])
}

// matchingAll allows for a match, and a replacement, at every character.
func matchingAll(args []ref.Val, limit uint64) uint64 {
	text, pattern := textOf(args[0]), textOf(args[1])
	size := sizeOfPattern(pattern, limit)
	cost := size.toMatch(args[0]) + product(uint64(len(text)), 1+size.groups/2+shallow(args[2:], limit))
	if cost > limit || len(text) < ordinaryText && size.states < ordinaryText {
		return cost
	}
	perByte := size.perTextUnit() // ten times the usual price, since finding out takes time too
	return cost + product(rereading(pattern, text, (limit-cost)/perByte+1), perByte)
}

// lookahead is how far beyond a match any search reads.
const lookahead = 4

// rereading returns how many bytes a search for all matches would read a second time, and stops at about most. a*b|a reads
// to the end of a run of a's for each of them. The library cannot be interrupted while it searches a string, but a reader can.
func rereading(pattern, text string, most uint64) (reread uint64) {
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return 0
	}
	// The first character is only the context, which ^ and \b need.
	search, err := regexp.Compile(`\A(?s:..*?)(?:` + parsed.String() + `)`)
	if err != nil {
		return 0
	}
	for rest := text; rest != "" && reread < most; {
		reader := strings.NewReader(rest)
		match := search.FindReaderIndex(reader)
		if match == nil {
			break
		}
		read, _ := reader.Seek(0, io.SeekCurrent) // it cannot fail
		reread += uint64(max(int(read)-match[1]-lookahead, 0))
		rest = rest[max(match[1]-1, 1):]
	}
	return reread
}
