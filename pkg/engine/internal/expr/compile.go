package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// Source is an expression and what is asked of it.
type Source struct {
	// Path is the field that holds it.
	Path string
	Text string
	// Site names it for random().
	Site string
	// Results are the types that it may have, besides dyn. None means any.
	Results []*cel.Type
	// Refuse says why a name (see Program.Names) may not be used, or returns "".
	Refuse func(name string) string
	// Locate, if set, turns a position in Text into one in the field.
	Locate func(line, column int) (int, int)
}

// Program is a planned expression. It is safe to share.
type Program struct {
	Source
	// Names is what the expression and the variables that it reads mention: identifiers ("object"), their fields
	// ("request.name"), fields of anything (".data"), functions ("hub.get()", ".format()"), and AnyField.
	Names sets.Set[string]
	// Words are the literals, as text, and the field names in the expression itself.
	Words sets.Set[string]
	// Paths are what the expression itself reads.
	Paths sets.Set[Path]

	result    *cel.Type
	positions *ast.SourceInfo
	program   cel.Program
	variables map[string]*Program
}

// Compiler compiles the expressions of one policy.
type Compiler struct {
	language  *Language
	env       *cel.Env
	variables map[string]*Program
	withhold  bool
	// effort is what has been spent so far, and states what the patterns that are compiled hold.
	effort int
	states uint64
}

// NewCompiler returns a compiler that knows no variables yet. With withhold, its errors quote no literal.
func (l *Language) NewCompiler(withhold bool) (*Compiler, error) {
	p := &provider{Provider: l.env.CELTypeProvider(), structs: l.structs, variables: map[string]*Program{}}
	env, err := l.env.Extend(cel.CustomTypeProvider(p))
	return &Compiler{language: l, env: env, variables: p.variables, withhold: withhold}, err
}

// Define makes a program readable as variables.NAME in those compiled after it.
func (c *Compiler) Define(name string, p *Program) { c.variables[name] = p }

// Compile parses, checks and plans an expression.
func (c *Compiler) Compile(source Source) (*Program, error) {
	p := &Program{Source: source, Names: sets.New[string](), Words: sets.New[string](), variables: c.variables}
	if err := c.spend(effortToParse(source.Text)); err != nil {
		return nil, p.Fail(err)
	}
	parsed, issues := c.env.Parse(source.Text)
	if issues.Err() != nil {
		return nil, c.firstIssue(p, issues)
	}
	p.positions = parsed.NativeRep().SourceInfo()
	if err := c.survey(p, parsed.NativeRep().Expr()); err != nil {
		return nil, err
	}
	if err := c.spend(effortToCheck(parsed.NativeRep().Expr())); err != nil {
		return nil, p.Fail(err)
	}
	p.Paths = pathsOf(parsed.NativeRep())
	editor := newEditor(parsed.NativeRep())
	(&typeLimiter{editor: editor, generic: c.language.generic, variables: c.variables}).limit(parsed.NativeRep().Expr())
	editor.wrapLoops()
	checked, issues := c.env.Check(parsed)
	if issues.Err() != nil {
		return nil, c.firstIssue(p, issues)
	}
	p.result = checked.OutputType()
	if p.result.Kind() != types.DynKind {
		if err := p.checkResult(p.result.TypeName()); err != nil {
			return nil, err
		}
	}
	var err error
	p.program, err = c.env.Program(checked, cel.CustomDecoratorV2(c.decorator(p)))
	if err != nil {
		return nil, p.errorAt(0, err)
	}
	c.effort += len(p.Names) / namesPerEffort
	return p, nil
}

func (p *Program) checkResult(typeName string) error {
	if len(p.Results) == 0 || slices.ContainsFunc(p.Results, func(t *cel.Type) bool { return t.TypeName() == typeName }) {
		return nil
	}
	return p.Fail(fmt.Errorf("the result must be of type %s, not %s", p.Results[0], typeName))
}

// firstIssue reports one issue, since the others mostly follow from it.
func (c *Compiler) firstIssue(p *Program, issues *cel.Issues) error {
	issue := slices.MinFunc(issues.Errors(), func(a, b *common.Error) int {
		if lines := a.Location.Line() - b.Location.Line(); lines != 0 {
			return lines
		}
		return a.Location.Column() - b.Location.Column()
	})
	message := strings.TrimSuffix(issue.Message, " (in container '')")
	if c.withhold && strings.HasPrefix(message, "Syntax error") {
		message = "syntax error" + withheld
	}
	return p.errorIn(issue.Location, errors.New(message))
}
