package decide

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fleetgen/fleetgen/internal/downstream"
)

func wish(name string, created int64, standing Standing, content uint64) Wish {
	return Wish{Trigger: &Trigger{downstream.Key{Name: types.NamespacedName{Name: name}}, created, standing}, Content: content}
}

func TestWinner(t *testing.T) {
	for name, c := range map[string]struct {
		wishes    []Wish
		winner    string
		overruled []string
	}{
		"the oldest":                      {[]Wish{wish("a", 2, Wanting, 1), wish("b", 1, Wanting, 1)}, "b", nil},
		"by name within one second":       {[]Wish{wish("b", 1, Wanting, 1), wish("a", 1, Wanting, 2)}, "a", []string{"b"}},
		"not an exempt one":               {[]Wish{wish("a", 1, Exempt, 1), wish("b", 2, Wanting, 2)}, "b", nil},
		"nobody if all are exempt":        {[]Wish{wish("a", 1, Exempt, 1)}, "", nil},
		"for a failing one that agreed":   {[]Wish{wish("a", 1, Failing, 1), wish("b", 2, Wanting, 1)}, "b", nil},
		"not over one that did not":       {[]Wish{wish("a", 1, Failing, 1), wish("b", 2, Wanting, 2)}, "", nil},
		"not over one with unknown wants": {[]Wish{wish("a", 1, Failing, 0), wish("b", 2, Wanting, 2)}, "", nil},
		"whatever a younger one fails at": {[]Wish{wish("a", 1, Wanting, 1), wish("b", 2, Failing, 2)}, "a", nil},
	} {
		var wishes Wishes
		for _, w := range c.wishes {
			wishes = wishes.With(w.Trigger, w)
		}
		var winner string
		if w, found := wishes.Winner(); found {
			winner = w.Trigger.Key.Name.Name
		}
		var overruled []string
		for _, trigger := range wishes.Overruled() {
			overruled = append(overruled, trigger.Key.Name.Name)
		}
		assert.Equal(t, c.winner, winner, name)
		assert.Equal(t, c.overruled, overruled, name)
	}
}

func TestATriggersWishesAreReplacedTogether(t *testing.T) {
	a, b := wish("a", 1, Wanting, 1), wish("b", 2, Wanting, 1)
	two := Wishes{{Trigger: a.Trigger, Content: 7}, {Trigger: a.Trigger, Content: 8}}
	wishes := Wishes{}.With(b.Trigger, b).With(a.Trigger, a).With(a.Trigger, two...)
	assert.Equal(t, Wishes{two[0], two[1], b}, wishes)
	assert.Equal(t, two, wishes.Of(a.Trigger))
	assert.Equal(t, Wishes{b}, wishes.With(a.Trigger).With(a.Trigger))
}
