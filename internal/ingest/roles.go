package ingest

// The names of the columns at the ends of a range of frames, as PlainName gives them.
const (
	FirstFrameNames = "firstframe startframe beginframe framestart fromframe beginfid startfid first"
	LastFrameNames  = "lastframe endframe stopframe frameend toframe last"
)

// ColumnFor returns the column that NewLayout would take for a role, by its name alone, or "".
func ColumnFor(role Role, header []string) string {
	var best string
	var bestRank int
	for _, name := range header {
		if m := (Columns{}).meaning(name); m.role == role && (best == "" || m.rank < bestRank) {
			best, bestRank = name, m.rank
		}
	}
	return best
}
