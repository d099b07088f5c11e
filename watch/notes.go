package watch

import (
	"fmt"
	"sync"
	"time"

	"equivocal/internal/ingest"
)

const notesRest = time.Minute

// notes tells the user things, without flooding. It may be used by goroutines.
type notes struct {
	tell  func(string)
	mutex sync.Mutex
	told  map[string]time.Time
}

func (n *notes) say(format string, args ...any) { n.unlessTold("", 0, format, args...) }

// seldom says something, unless its topic came up in the last minute.
func (n *notes) seldom(topic, format string, args ...any) {
	n.unlessTold(topic, notesRest, format, args...)
}

// once says something that has not been said.
func (n *notes) once(format string, args ...any) {
	n.unlessTold(fmt.Sprintf(format, args...), 1<<62, format, args...)
}

func (n *notes) unlessTold(topic string, within time.Duration, format string, args ...any) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if last, told := n.told[topic]; n.tell == nil || told && time.Since(last) < within {
		return
	}
	if n.told == nil {
		n.told = map[string]time.Time{}
	}
	n.told[topic] = time.Now()
	n.tell(fmt.Sprintf(format, args...))
}

// leftOut gives no counts, since a chunk that grows is read many times.
func (n *notes) leftOut(report *ingest.Report) {
	for reason, place := range report.LeftOut() {
		n.seldom(reason, "left out: %s (such as: %s)", reason, place)
	}
}
