#!/bin/sh
# Imports tracks, finds an event and learns its query, with the equivocal that is on the path.
set -eu
# Object 2 drives up to object 1 in the video "meet", and stays away in "miss".
awk -v OFS=, 'BEGIN {
	print "oid,vid,fid,x1,y1,x2,y2"
	for (frame = 0; frame < 30; frame++) {
		x = frame < 15 ? 400 : 20
		print 1, "meet", frame, 10, 10, 50, 50
		print 2, "meet", frame, x, 10, x + 40, 50
		print 1, "miss", frame, 10, 10, 50, 50
		print 2, "miss", frame, 400, 10, 440, 50
	}
}' > tracks.csv
equivocal import roads tracks.csv --size 480x320 --fps 25 >&2

expect() {
	[ "$1" = "$2" ] || { echo "got '$1', want '$2'" >&2; exit 1; }
}
expect "$(equivocal find roads 'Far(a, b); Near(a, b)' --output csv | tail -n +2 | cut -d, -f1-3)" meet,14,15
learned=$(equivocal psql -XAtc "SELECT query FROM synthesize('roads', '{meet}', '{miss}') ORDER BY rank LIMIT 1")
expect "$(equivocal find roads "$learned" --segments --output csv | tail -n +2 | cut -d, -f1)" meet
