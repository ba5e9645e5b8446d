package testbed

import (
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Metrics are a hub's series, each under its name and labels as they are written: `fleetgen_watchers{member="a"}`.
type Metrics map[string]float64

// Metrics scrapes the hub at its MetricsAddress.
func (h *Hub) Metrics(ctx context.Context) (Metrics, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+h.MetricsAddress+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	metrics := Metrics{}
	for line := range strings.Lines(string(text)) {
		if split := strings.LastIndexByte(line, ' '); split > 0 && line[0] != '#' {
			metrics[line[:split]], err = strconv.ParseFloat(strings.TrimSpace(line[split:]), 64)
			if err != nil {
				return nil, err
			}
		}
	}
	return metrics, nil
}
