package walltime

import (
	"strings"
	"testing"
	"time"
)

func TestATimeWithOneMeaningIsReadInAnySpelling(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2026-03-25 20:05:00": {
			"2026/03/25 20:05:00", "2026.3.25 20:05", "2026:03:25 20:05:00", "2026-03-25_20-05-00", "20260325_200500",
			"20260325200500", "2026-03-25_200500", "25.03.2026 20:05", "25. 3. 2026, 20.05.00", "25/03/2026 20:05:00",
			"3/25/2026 8:05 PM", "25-03-2026 20:05", "25-Mar-2026 20:05:00", "March 25th, 2026 8:05\u202fpm",
			"Wed, 25 Mar 2026 20:05:00 GMT", "2026-03-25 20:05:00 UTC", "2026/03/25 22:05:00 +02:00",
			"25 March 2026 21:05 UTC+01",
		},
		"2026-02-01 00:10:07.25": {"01.02.2026 00:10:07,25", "2026/2/1 12:10:07.250 AM", "2026-02-01 00:10:07:250"},
		"2026-04-04 00:00:00":    {"04/04/2026", "4 Apr 2026"},
	} {
		for _, text := range spellings {
			got, err := Parse(text, time.UTC)
			if err != nil || got.Format("2006-01-02 15:04:05.999") != want {
				t.Errorf("%q is %v, error %v", text, got, err)
			}
		}
	}
}

func TestATimeWithTwoMeaningsOrNoneIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"01/02/2026 08:00":     "2026-02-01 or 2026-01-02",
		"1-2-2026":             "its day or its month may come first",
		"25.03.26 08:00":       "may be the year",
		"31.02.2026":           "cannot read",
		"13/13/2026":           "cannot read",
		"4 Smarch 2026":        "cannot read",
		"2026/03/25 08:00 EST": "cannot read",
		"08:00:00":             "cannot read",
		"12.5":                 "cannot read",
	} {
		if _, err := Read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: error %v, want %s", text, err, want)
		}
	}
	if order := FindDateOrder([]string{"13/02/2026", "02/13/2026"}); order != 0 {
		t.Errorf("dates that contradict each other give the order %d", order)
	}
}
