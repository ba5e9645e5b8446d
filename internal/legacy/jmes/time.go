package jmes

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
)

var times = map[string]function{
	"time_now":      {"", now},
	"time_now_utc":  {"", now},
	"time_utc":      onTimes(1, func(t []time.Time) any { return t[0].UTC().Format(time.RFC3339) }),
	"time_diff":     onTimes(2, func(t []time.Time) any { return t[1].Sub(t[0]).String() }),
	"time_before":   onTimes(2, func(t []time.Time) any { return t[0].Before(t[1]) }),
	"time_after":    onTimes(2, func(t []time.Time) any { return t[0].After(t[1]) }),
	"time_between":  onTimes(3, func(t []time.Time) any { return t[0].After(t[1]) && t[0].Before(t[2]) }),
	"time_add":      byDuration(time.Time.Add),
	"time_truncate": byDuration(time.Time.Truncate),
	"time_since":    {"s s s", since},
	"time_parse":    {"s s", parseTime},
	"time_to_cron": onTimes(1, func(t []time.Time) any {
		return fmt.Sprintf("%d %d %d %d %d", t[0].Minute(), t[0].Hour(), t[0].Day(), t[0].Month(), t[0].Weekday())
	}),
}

func now(host Host, _ arguments) (any, error) { return host.Call("time.now") }

func onTimes(count int, run func([]time.Time) any) function {
	return function{strings.Repeat("s ", count), func(_ Host, a arguments) (_ any, err error) {
		parsed := make([]time.Time, count)
		for i := range parsed {
			parsed[i], err = time.Parse(time.RFC3339, a.text(i))
			if err != nil {
				return nil, err
			}
		}
		return run(parsed), nil
	}}
}

func byDuration(move func(time.Time, time.Duration) time.Time) function {
	return function{"s s", func(_ Host, a arguments) (any, error) {
		t, badTime := time.Parse(time.RFC3339, a.text(0))
		d, badDuration := time.ParseDuration(a.text(1))
		return move(t, d).Format(time.RFC3339), cmp.Or(badTime, badDuration)
	}}
}

func since(host Host, a arguments) (any, error) {
	layout := cmp.Or(a.text(0), time.RFC3339)
	from, badStart := time.Parse(layout, a.text(1))
	end := a.text(2)
	if end == "" {
		present, _ := now(host, nil) // it cannot fail
		layout, end = time.RFC3339, present.(string)
	}
	to, badEnd := time.Parse(layout, end)
	return to.Sub(from).String(), cmp.Or(badStart, badEnd)
}

func parseTime(_ Host, a arguments) (any, error) {
	if _, err := strconv.ParseInt(a.text(0), 10, 64); err == nil {
		seconds, err := strconv.ParseInt(a.text(1), 10, 64)
		return time.Unix(seconds, 0).UTC().Format(time.RFC3339), err
	}
	t, err := time.Parse(a.text(0), a.text(1))
	return t.Format(time.RFC3339), err
}
