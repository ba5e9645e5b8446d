package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func at(second int) time.Time { return time.Unix(int64(second), 0) }

func TestHorizonMovesOnThoughWorkNeverEnds(t *testing.T) {
	var agenda Agenda
	assert.True(t, agenda.Unfinished().Clear())
	ticket := agenda.Open(at(1))
	for second := 2; second < 1000; second++ {
		next := agenda.Open(at(second))
		assert.False(t, agenda.Unfinished().Passed(at(second-1)))
		ticket.Close()
		assert.True(t, agenda.Unfinished().Passed(at(second-1)))
		assert.False(t, agenda.Unfinished().Passed(at(second)))
		ticket = next
	}
}

func TestOneStuckTicketDoesNotMakeTheAgendaGrow(t *testing.T) {
	var agenda Agenda
	agenda.Open(at(1))
	for second := 2; second < 1000; second++ {
		ticket := agenda.Open(at(second))
		ticket.Close()
	}
	assert.Equal(t, Horizon(at(1)), agenda.Unfinished())
	assert.LessOrEqual(t, len(agenda.cohorts), 2)
}

func TestWorkThatIsGivenBackStaysDueFromItsBeginning(t *testing.T) {
	var agenda Agenda
	running, queued := agenda.Open(at(1)), agenda.Open(at(2))
	running.Evaluated()
	assert.Equal(t, Horizon(at(2)), agenda.Unevaluated())
	assert.Equal(t, Horizon(at(1)), agenda.Unfinished())

	queued.Join(&running)
	running.Close()
	running.Close()
	assert.Equal(t, Horizon(at(1)), agenda.Unevaluated())
	queued.Close()
	assert.True(t, agenda.Unfinished().Clear())
	assert.True(t, agenda.Unevaluated().Clear())
}

func TestWorkMayTurnOutToHaveBeenDueForSomeTime(t *testing.T) {
	var agenda Agenda
	agenda.Open(at(9))
	earlier := agenda.Open(at(3))
	assert.Equal(t, Horizon(at(3)), agenda.Unfinished())
	earlier.Close()
	assert.Equal(t, Horizon(at(9)), agenda.Unfinished())
}
