package ui

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/cli/ask"
	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

const itemsShown = 300

type searchView struct {
	Text, Member, Policy string
	State                inspect.State
	States               []inspect.State
	Asked                bool
	// Failure says why there is no answer.
	Failure string
	Items   []inspect.Item
	// Unseen are the members, and the policies in them, that could not be looked at.
	Unseen few[inspect.Item]
	// Stopped is true if time or room ran out.
	Stopped bool
	// Step lists all of it.
	Step step
}

var errEnough = errors.New("there are enough items")

// search looks into the members themselves.
func (s *Server) search(r *http.Request, p *page) (any, error) {
	field := func(name string) string { return strings.TrimSpace(r.FormValue(name)) }
	v := searchView{
		Text: field("q"), Member: strings.ToLower(field("member")), Policy: strings.ToLower(field("policy")),
		State: inspect.State(field("state")), States: inspect.States,
	}
	p.Title, p.Every, p.Query = "Search", 0, v.Text
	if v.Asked = r.Form.Has("q") || v.Member+v.Policy+string(v.State) != ""; !v.Asked {
		return v, nil
	}
	question, line := v.question()
	v.Step = step{Command: s.command(line...)}
	var unseen []inspect.Item
	err := ask.Stream(r.Context(), s.Questions, question, func(stock inspect.Stock) error {
		for _, item := range stock.Items {
			if item.State == inspect.Unknown && item.Name+item.Trigger == "" {
				unseen = append(unseen, item)
			} else {
				v.Items = append(v.Items, item)
			}
		}
		if len(v.Items) > itemsShown {
			return errEnough
		}
		return nil
	})
	v.Items, v.Unseen = first(itemsShown, v.Items).Items, first(cardsShown, unseen)
	if v.Stopped = errors.Is(err, errEnough) || r.Context().Err() != nil; err != nil && !v.Stopped {
		v.Failure = err.Error()
	}
	return v, nil
}

// question also returns the command that asks the same.
func (v *searchView) question() (q ask.Inventory, line []string) {
	q.Text, q.Members, q.PolicyNames = v.Text, strings.Fields(v.Member), strings.Fields(v.Policy)
	if v.State != "" {
		q.States = []inspect.State{v.State}
	}
	line = []string{"hub", "inventory"}
	for _, flag := range [][2]string{{"--search", v.Text}, {"--state", string(v.State)}, {"--member", v.Member}, {"--policy", v.Policy}} {
		if flag[1] != "" {
			line = append(line, flag[:]...)
		}
	}
	return q, line
}

type objectView struct {
	*inspect.Explanation
	Kind, Namespace, Name string
	Items                 []inspect.Item
	// Unrelated counts the policies that have been taken out of the Explanation, since they have nothing to do with it.
	Unrelated int
	Step      step
}

func (s *Server) object(r *http.Request, p *page) (any, error) {
	v := objectView{Kind: r.FormValue("kind"), Namespace: r.FormValue("namespace"), Name: r.FormValue("name")}
	p.Title, p.Every = v.Name, 15
	member, err := p.Reading.Member(r.FormValue("member"))
	if err != nil || v.Kind == "" || v.Name == "" {
		return nil, fmt.Errorf("%w: an object needs a kind, a name and a member that exists", errNotFound)
	}
	address := inspect.Address{Kind: v.Kind, Namespace: v.Namespace, Name: v.Name, OnHub: r.FormValue("on") == "hub"}
	if v.Explanation, err = ask.Once(r.Context(), s.Questions, ask.Explain{Member: member.Name, Address: address}); err != nil {
		return nil, err
	}
	all := len(v.Policies)
	v.Policies = slices.DeleteFunc(v.Policies, inspect.PolicyVerdict.HasNoBearing)
	v.Unrelated = all - len(v.Policies)
	line := []string{"hub", "explain", "--member", member.Name, v.Kind + "/" + v.Name}
	if v.Namespace != "" {
		line = append(line, "-n", v.Namespace)
	}
	if v.OnHub {
		v.Step = step{Command: s.command(append(line, "--on-hub")...)}
		return v, nil
	}
	v.Step = step{Command: s.command(line...)}
	filter := inspect.Filter{Members: []string{member.Name}, Kind: v.Kind, Namespace: v.Namespace, Name: v.Name}
	stock, err := ask.Once(r.Context(), s.Questions, ask.Inventory{Filter: filter})
	v.Items = slices.DeleteFunc(stock.Items, func(i inspect.Item) bool { return i.Name == "" })
	return v, err
}
