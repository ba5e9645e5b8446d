package request

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestPagesFromAFarClusterAreLonger(t *testing.T) {
	for trip, want := range map[time.Duration][]int64{time.Millisecond: {250, 1000}, 100 * time.Millisecond: {250, 4000}} {
		synctest.Test(t, func(t *testing.T) {
			var limits []int64
			list := func(_ context.Context, options metav1.ListOptions) (*metav1.ListMeta, error) {
				time.Sleep(trip)
				if limits = append(limits, options.Limit); options.Continue == "" {
					return &metav1.ListMeta{Continue: "more"}, nil
				}
				return &metav1.ListMeta{}, nil
			}
			for _, err := range Pages(t.Context(), list, metav1.ListOptions{}) {
				require.NoError(t, err)
			}
			assert.Equal(t, want, limits)
		})
	}
}
