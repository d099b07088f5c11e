package hint

// The pieces that many hints share.

// Columns gives the roles of a table's columns, such as id=NAME.
func Columns(roles string) string { return Either("columns => ", "--columns ") + Name(roles) }

// Segment gives a segment length, such as 5s.
func Segment(length string) string { return Either("segment_length => ", "--segment ") + Name(length) }

// FPS gives a frame rate.
func FPS() string { return Either("fps => RATE", "--fps RATE") }

// Size gives a frame size.
func Size() string { return Either("width => WIDTH, height => HEIGHT", "--size WIDTHxHEIGHT") }

// Video narrows Set to one video.
func Video(name string) string {
	return Either(", only_videos => ARRAY[", " --video ") + Name(name) + Either("]", "")
}

// DropLabels allows labels to be deleted.
func DropLabels() string { return Either("drop_labels => true", "--drop-labels") }

// Replace allows what has a name to be replaced.
func Replace() string { return Either("replace => true", "--replace") }

// Set changes a dataset by an option such as FPS.
func Set(dataset, option string) string {
	return Either("SELECT equivocal.set_dataset(", "equivocal set ") + Name(dataset) + Either(", ", " ") + option +
		Either(")", "")
}

// Update brings a database's extension up to the installed files.
func Update() string {
	return Either("ALTER EXTENSION equivocal UPDATE", "equivocal db install --db URL")
}
