package ui

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/fleetgen/fleetgen/internal/cli/inspect"
)

const itemsShown = 300

type searchView struct {
	Text, Member, Policy string
	State                inspect.State
	States               []inspect.State
	Asked                bool
	Items                []inspect.Item
	// StoppedAt is the member at which time or room ran out, if that happened.
	StoppedAt string
	// Command lists all of it, but cannot look for a part of a name.
	Command []string
}

// search looks into the members themselves.
func (s *Server) search(r *http.Request, p *page) (any, error) {
	v := searchView{
		Text: strings.TrimSpace(r.FormValue("q")), Member: r.FormValue("member"), Policy: r.FormValue("policy"),
		State: inspect.State(r.FormValue("state")), States: inspect.States, Command: []string{"hub", "inventory"},
	}
	p.Title, p.Every, p.Query = "Search", 0, v.Text
	v.Asked = v.Text+v.Member+v.Policy+string(v.State) != ""
	if !v.Asked {
		return v, nil
	}
	filter, err := v.filter(p.Reading)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNotFound, err)
	}
	h, err := s.Open(r.Context(), p.Reading.Snapshot)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	for stock := range h.Inventory(r.Context(), filter) {
		if r.Context().Err() == nil {
			v.Items = append(v.Items, stock.Items...)
		}
		if r.Context().Err() != nil || len(v.Items) > itemsShown {
			v.Items, v.StoppedAt = first(itemsShown, v.Items).Items, stock.Member
			break
		}
	}
	return v, nil
}

// filter also completes the Command.
func (v *searchView) filter(reading *Reading) (filter inspect.Filter, err error) {
	filter.Text = v.Text
	if v.State != "" {
		filter.States, v.Command = []inspect.State{v.State}, append(v.Command, "--state", string(v.State))
	}
	if v.Member != "" {
		filter.Members, v.Command = []string{v.Member}, append(v.Command, "--member", v.Member)
		_, err = reading.Member(v.Member)
	}
	if v.Policy == "" || err != nil {
		return filter, err
	}
	named, err := reading.Find(v.Policy, "")
	filter.Policies, v.Command = named.Policies, append(v.Command, "--policy", v.Policy)
	return filter, err
}

type objectView struct {
	*inspect.Explanation
	Kind, Namespace, Name string
	Items                 []inspect.Item
}

func (s *Server) object(r *http.Request, p *page) (any, error) {
	v := objectView{Kind: r.FormValue("kind"), Namespace: r.FormValue("namespace"), Name: r.FormValue("name")}
	p.Title, p.Every = v.Name, 15
	member, err := p.Reading.Member(r.FormValue("member"))
	if err != nil || v.Kind == "" || v.Name == "" {
		return nil, fmt.Errorf("%w: an object needs a kind, a name and a member that exists", errNotFound)
	}
	h, err := s.Open(r.Context(), p.Reading.Snapshot)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	v.Explanation, err = h.Explain(r.Context(), member, inspect.Address{Kind: v.Kind, Namespace: v.Namespace, Name: v.Name})
	if err != nil {
		return nil, err
	}
	for stock := range h.Inventory(r.Context(), inspect.Filter{Members: []string{member.Name}, Kind: v.Kind, Namespace: v.Namespace, Name: v.Name}) {
		v.Items = slices.DeleteFunc(stock.Items, func(i inspect.Item) bool { return i.Name == "" })
	}
	return v, nil
}
