#!/bin/sh
# How the files beside this one were made, once, by release 0.1.0. No test runs it.
# Usage, with an empty EQUIVOCAL_HOME: make.sh PROGRAM
set -eu
equivocal=$1 here=$(cd "$(dirname "$0")" && pwd)
cd "$(mktemp -d)"
export PGTZ=UTC
sql() { "$equivocal" psql -XqAt --set=ON_ERROR_STOP=1 "$@"; }

sql -f "$here/roles.sql" -f "$here/function.sql" <<'SQL' -f -
-- A red car passes a blue van at the frame passes.
CREATE FUNCTION pg_temp.passing(video text, frames integer, passes integer)
RETURNS TABLE (video text, frame integer, id text, class text, color text, light text, score float8, x1 float8, y1 float8, x2 float8, y2 float8)
LANGUAGE sql AS $$
    SELECT video, f, id, class, color, CASE WHEN id = '1' AND f BETWEEN 18 AND 22 THEN 'on "é"' END, 0.5 + f / 1000.0, x, 10, x + width, 20
    FROM generate_series(0, frames - 1) f,
         LATERAL (VALUES ('1', 'car', 'red', CASE WHEN f < passes THEN 10 ELSE 80 END, 10), ('2', 'van', 'blue', 45, 14)) o (id, class, color, x, width) $$;
SELECT load('town', $$SELECT * FROM pg_temp.passing('street', 60, 25) UNION ALL SELECT * FROM pg_temp.passing('lane', 60, 45)$$, 100, 100, 10, '2s');
SELECT load('town', $$SELECT * FROM pg_temp.passing('yard', 30, 15)$$, 100, 100, 10, 'whole');
SELECT load('town', $$SELECT *, x1 / 4 AS ground_x, 3 AS ground_y, 0 AS heading, 4 AS length, 2 AS breadth FROM pg_temp.passing('map', 30, 99)$$, 100, 100, 10, '20f');
SELECT load('bare', $$SELECT frame, id, x1 AS cx, y1 AS cy FROM pg_temp.passing('points', 20, 10)$$);
SELECT load('far', $$SELECT p.* FROM generate_series(1, 3) n, pg_temp.passing('v' || n, 40, 25) p$$, 100, 100, 10, '20f');
CREATE TABLE boxes AS SELECT video, frame, id, class, x1, y1, x2, y2 FROM pg_temp.passing('gate', 60, 25);
INSERT INTO boxes SELECT video, frame, id, class, x1, y1, x2, y2 FROM pg_temp.passing('gone', 20, 10);
ALTER TABLE boxes ADD PRIMARY KEY (video, frame, id);
CREATE DATABASE north TEMPLATE template0;
SQL

mkdir -p kitti/label_02 kitti/oxts
awk 'BEGIN { for (f = 0; f < 30; f++) {
    print f, 0, "Car 0 0 0", 500, 150, 600, 220, "1.5 1.8 4.2 3 1.6", 30 - f / 2, -1.57 > "kitti/label_02/drive.txt"
    printf "49 %.9f 100 0 0 0", 8.4 + f * 0.5 / 73030 > "kitti/oxts/drive.txt"
    for (i = 0; i < 24; i++) printf " 0" > "kitti/oxts/drive.txt"
    print "" > "kitti/oxts/drive.txt" } }'
"$equivocal" import drives kitti --size 1242x375
"$equivocal" set town --video street --camera north --start '2026-03-29 01:59:58' --timezone Europe/Berlin --duration 10s --meta weather=rain
"$equivocal" set town --video lane --camera south
"$equivocal" set town --video street --object-size car=4.4x1.8,van=5x2

pass='Car(a), LeftOf(a, b); RightOf(a, b)'
"$equivocal" watch live boxes --fps 10 --size 100x100 --segment 20f --query "pass=$pass" --once
sql -c "DELETE FROM boxes WHERE video = 'gone'"
"$equivocal" watch live --once

url=$("$equivocal" db url)
north=$(echo "$url" | sed 's,/equivocal?,/north?,')
"$equivocal" db install --db "$north"
"$equivocal" shard add north "$north"
"$equivocal" shard move far

sql -v pass="$pass" <<'SQL'
UPDATE videos SET footage = '/films/street.mp4' WHERE video = 'street';
SELECT add_attributes('town', $$SELECT 'lane' AS video, '2' AS object, 'route' AS key, 'X5' AS value$$);
SELECT add_relationships('town', $$SELECT 'street' AS video, 'flashes' AS name, '1' AS subject, '2' AS object, 5 AS first_frame, 30 AS last_frame$$);
SELECT set_zone('town', 'kerb', '[[0,0],[40,0],[40,40],[0,40]]', camera => 'north'),
       set_zone('town', 'bay', '[[70,0],[100,0],[100,40],[70,40]]', 'centre'),
       set_line('town', 'gate', '[[30,0],[30,100]]', video => 'lane');
SELECT calibrate('town', '[{"x":0,"y":0,"ground_x":0,"ground_y":9},{"x":99,"y":0,"ground_x":9,"ground_y":9},
    {"x":99,"y":99,"ground_x":9,"ground_y":0},{"x":0,"y":99,"ground_x":0,"ground_y":0}]', camera => 'north');
SELECT save_query('town', 'pass', :'pass', 'a car passes');
SELECT define_predicate(dataset, 'Wider', 'a.width > b.width'), define_predicate(dataset, 'Eastern', 'eastern')
FROM unnest('{town,far}'::text[]) dataset;
SELECT set_word('town', 'motor', 'car');
SELECT train_weights('town', '[{"segment": "street:0", "sentence": "a red motor left of a van", "objects": ["1", "2"]}]');
SELECT create_task('town', 'pass', effort => 0.1, seed => 7), create_task('town', 'rain', filter => '{"weather": "rain"}', starter => 'Near(a, b)');
SELECT label('town', 'pass', 'street:20', true, objects => '{1,2}'), label('town', 'pass', 'lane:0', false),
       label('town', 'pass', 'lane:40', true, 'result'), skip('town', 'pass', 'street:40');
SELECT label('town', 'pass', next_segment('town', 'pass'), false);
SELECT next_segment('town', 'pass'), label('far', 'pass', 'v1:20', true);

SELECT 'CREATE VIEW compact AS ' || query_sql('town', 'Car(a), Inside(a, ''bay'')'),
       'CREATE VIEW relational AS ' || query_sql('town', 'Duration(LeftOf(a, b), 3); RightOf(a, b)', 'relational') \gexec
CREATE TABLE bound AS SELECT query, bind('town', query) FROM unnest(ARRAY['pass', 'Wider(a, b), Eastern(b)', 'Inside(a, ''kerb'')']) query;
SELECT set_access('reader', 'read'), set_access('labeller', 'label'), set_access('writer', 'write');
GRANT USAGE ON SCHEMA equivocal TO tenant;
GRANT SELECT ON ALL TABLES IN SCHEMA equivocal TO tenant;
SQL
sql -f "$here/policies.sql"

# Earlier releases of psql do not know the lines that restrict it.
dump() { pg_dump --no-owner "$1" | sed -E -e '/^(\\(un)?restrict .*|--.*|)$/d' -e "s,^    host '.*',    host '/nowhere',"; }
dump "$url" > "$here/coordinator.sql"
dump "$north" > "$here/shard.sql"
for table in watches watched_videos watched_rows watched_objects; do
    printf 'COPY equivocal.%s FROM stdin;\n%s\n\\.\n' $table "$(sql -c "COPY $table TO stdout")"
done > "$here/watch.sql"
for dataset in town bare drives far live; do "$equivocal" export $dataset "$here/$dataset.jsonl.gz" --replace; done
for questions in exported dumped; do sql --echo-queries -f "$here/$questions.sql" > "$here/$questions.out"; done
"$equivocal" db stop
