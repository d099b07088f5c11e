# shellcheck shell=bash
# Makes what the manual's examples take as given: the demo, and the files and tables that stand for the reader's own.
equivocal demo

equivocal psql -X --set=ON_ERROR_STOP=1 <<'SQL'
CREATE TABLE my_boxes AS
SELECT frame, object AS id, class, x1, y1, x2, y2 FROM objects WHERE dataset = 'demo' AND video = 'street-0000' AND frame < 3000;
\copy my_boxes TO 'tracks.csv' CSV HEADER
SQL

gzip < tracks.csv > day.csv.gz
mkdir tracks
cp tracks.csv tracks/north_20260701_0800.csv
cp tracks.csv tracks/east_20260701_0900.csv

mkdir -p training/label_02
for frame in 0 1 2; do
	echo "$frame 1 Car 0 0 -1.5 600 170 660 220 1.5 1.7 4.2 1.0 1.6 2$frame.0 -1.5"
done > training/label_02/0000.txt
