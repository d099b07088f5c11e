package predicate

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"
)

func TestAVideoListIsShortAndExact(t *testing.T) {
	list := VideoList{Indexes: map[string]int{"": 1, "a b 3": 2, "é": 1, "è": 0}}
	const videos = 10_000
	for i := range videos {
		list.Indexes[fmt.Sprintf("camera%d_202603%02d_%02d00", i%20, i/480+1, i/20%24)] = i % 20
	}
	text, err := json.Marshal(&list)
	if err != nil || len(text) > videos/2 {
		t.Fatalf("%d bytes, %v", len(text), err)
	}
	var read VideoList
	if err := json.Unmarshal(text, &read); err != nil || !maps.Equal(read.Indexes, list.Indexes) {
		t.Errorf("it reads back as %d videos, %v", len(read.Indexes), err)
	}
	if read.UnmarshalText(text[1:len(text)/2]) == nil {
		t.Error("half of it was accepted")
	}
}
