package formats

import (
	"context"
	"io"

	"equivocal/internal/ingest/manifest"
	"equivocal/internal/walltime"
)

// ReadManifest gathers what is said of videos: fields for all, a pattern in their names, and the table at a path.
// Either of the last two may be "".
func ReadManifest(ctx context.Context, common manifest.Fields, pattern, path string, stdin io.Reader,
) (*manifest.Manifest, error) {
	m := &manifest.Manifest{Common: common}
	if pattern != "" {
		parsed, err := walltime.ParsePattern(pattern)
		if err != nil {
			return nil, err
		}
		m.Pattern = parsed
	}
	if path == "" {
		return m, nil
	}
	records, err := ReadRecords(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	return m, m.AddRows(records)
}
