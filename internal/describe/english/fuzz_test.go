package english

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func checkWellFormed(t *testing.T, text string) {
	graph, err := new(Vocabulary).Parse(text)
	if err != nil {
		return
	}
	for i, node := range graph.Nodes {
		if node.Count < 1 || node.Count > MaxCount {
			t.Fatalf("%q: count %d", text, node.Count)
		}
		for _, fact := range node.Facts {
			if fact.Links() && (fact.Target < 0 || fact.Target >= len(graph.Nodes) || fact.Target == i) {
				t.Fatalf("%q: node %d points to %d", text, i, fact.Target)
			}
		}
	}
	for _, unknown := range graph.Unknown {
		if !strings.Contains(text, unknown) {
			t.Fatalf("%q: reports %q, which it does not hold", text, unknown)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range graphs {
		f.Add(c[0])
	}
	f.Add("\xff İ'’ 1e999 0 cars 4x4")
	f.Fuzz(checkWellFormed)
}

// Random bytes seldom spell a word, so this reaches far more of the grammar than fuzzing does.
func TestWordSaladParses(t *testing.T) {
	rare := regexp.MustCompile(`[a-z0-9]+`).FindAllString(lexiconText, -1)
	var common []string
	for _, c := range graphs {
		for _, w := range split(c[0]) {
			common = append(common, w.text)
		}
	}
	rng := rand.New(rand.NewPCG(7, 8))
	for range 10000 {
		words := make([]string, 1+rng.IntN(16))
		for i := range words {
			pool := [][]string{common, common, rare}[rng.IntN(3)]
			words[i] = pool[rng.IntN(len(pool))]
		}
		checkWellFormed(t, strings.Join(words, " "))
	}
}
