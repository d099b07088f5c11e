package ingest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// isNoID recognizes what trackers and data frames write for a box that belongs to no track.
func isNoID(id string) bool {
	return id == "" || id[0] == '-' && id == "-1" || id[0] > '9' && isMissing(id) || len(id) >= 10 && isWrappedID(id)
}

// isWrappedID recognizes -1 as an unsigned integer, and the largest signed ones. A data frame may have rounded them.
func isWrappedID(id string) bool {
	switch id {
	case "2147483647", "4294967295", "9223372036854775807", "18446744073709551615",
		"18446744073709551616", "18446744073709552000", "1.8446744073709552e+19", "1.84467440737096e+19":
		return true
	}
	return false
}

// mayMeanUntracked recognizes ids that some trackers give to objects, and others to the boxes of no track.
func mayMeanUntracked(id string) bool {
	id = id[:1+len(strings.SplitN(id[1:], "-", 2)[0])] // without the class that separateBy added
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil {
		return slices.Contains([]string{"untracked", "unknown", "unassigned", "undefined", "nil"}, strings.ToLower(id))
	}
	return number <= 0 || slices.Contains([]int64{255, 999, 9999, 32767, 65535, 99999}, number)
}

func (b *builder) leaveOutUntracked(id string, boxes int) {
	reason := fmt.Sprintf("boxes with the id %q, which are all over the frame and so untracked", id)
	b.collector.Report.LeaveOut(reason, boxes, b.place(id))
}

// dropHopping leaves out an id such as 0 if its one box a frame hops about, as those of the other ids do not.
func (b *builder) dropHopping(all []track) []track {
	var hopping []int
	for i, t := range all {
		if !mayMeanUntracked(t.id) || b.isBall(t.entries[0]) {
			continue
		}
		if hops := b.hops(t.entries); hops >= 3 && 5*hops >= len(t.entries) {
			hopping = append(hopping, i)
		}
	}
	if hopping == nil {
		return all
	}
	hops, boxes := 0, 0
	for i, t := range all {
		if !slices.Contains(hopping, i) {
			hops, boxes = hops+b.hops(t.entries), boxes+len(t.entries)
		}
	}
	if 50*hops >= boxes {
		return all
	}
	for _, i := range slices.Backward(hopping) {
		b.leaveOutUntracked(all[i].id, len(all[i].entries))
		all = slices.Delete(all, i, i+1)
	}
	return all
}

// hops counts the boxes that are far from where the two before them were heading. A fast ball has none.
func (b *builder) hops(entries []entry) (count int) {
	for i := 2; i < len(entries); i++ {
		from, to := b.rect(entries[i-1]), b.rect(entries[i])
		step, miss := to.centre().minus(from.centre()), b.miss(entries[i-2:i+1])
		if miss > 2*max(from.size(), to.size(), b.leastSize()) && 2*miss > step.length() {
			count++
		}
	}
	return count
}
