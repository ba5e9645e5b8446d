package testbed

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// SkewClock makes the API server's clock seem ahead by d, in whole seconds: in the Date header, and in the times of
// objects' metadata. Times in what clients write are shifted back.
func (p *Proxy) SkewClock(d time.Duration) { p.skew.Store(int64(d)) }

func (p *Proxy) clockSkew() shift { return shift(p.skew.Load()) }

// shift moves times by a duration.
type shift time.Duration

func (s shift) date(header http.Header) {
	date, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		date = time.Now()
	}
	header.Set("Date", date.Add(time.Duration(s)).UTC().Format(http.TimeFormat))
}

func (s shift) body(body io.ReadCloser, length int64) (io.ReadCloser, int64, error) {
	if s == 0 || body == nil {
		return body, length, nil
	}
	defer body.Close()
	text, err := io.ReadAll(body)
	text = s.document(text)
	return io.NopCloser(bytes.NewReader(text)), int64(len(text)), err
}

// document shifts an object, a list or a watch event in JSON. Other text stays as it is.
func (s shift) document(text []byte) []byte {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if s == 0 || decoder.Decode(&fields) != nil {
		return text
	}
	s.object(fields)
	return []byte(asJSON(fields) + "\n")
}

func (s shift) object(value any) {
	fields, ok := value.(map[string]any)
	if !ok {
		return
	}
	s.object(fields["object"])
	items, _ := fields["items"].([]any)
	for _, item := range items {
		s.object(item)
	}
	metadata, _ := fields["metadata"].(map[string]any)
	s.field(metadata, "creationTimestamp")
	s.field(metadata, "deletionTimestamp")
	managers, _ := metadata["managedFields"].([]any)
	for _, manager := range managers {
		entry, _ := manager.(map[string]any)
		s.field(entry, "time")
	}
}

func (s shift) field(fields map[string]any, key string) {
	text, _ := fields[key].(string)
	if t, err := time.Parse(time.RFC3339, text); err == nil {
		fields[key] = t.Add(time.Duration(s)).Format(time.RFC3339)
	}
}
