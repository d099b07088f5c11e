package speed

// tables times each table on the demo's street.
func (t *trial) tables() {
	const arms = "'{stop_east,stop_west,side_street}'"
	for _, table := range []struct{ name, call string }{
		{"events with severity", "find_severity($1, 'Car(a), Cyclist(b), Near(a, b, 5m)')"},
		{"events with measures", "find($1, 'Moving(a)', measures => '{max Speed(a), min Acceleration(a)}')"},
		{"tracks", "list_tracks($1, unit => 'km/h')"},
		{"movements", "count_movements($1, " + arms + ", '15min, class')"},
		{"movements, all zones", "count_movements($1, by => '15min, class')"},
		{"crossings", "count_events($1, $$Crosses(a, 'stop_east')$$, '15min, direction, class')"},
		{"occupancy", "count_events($1, 'Car(a)', '1min, zone')"},
		{"queues", "count_events($1, 'Car(a), Stopped(a)', '10s, zone', zones => '{east_inner,east_outer}')"},
		{"bouts", "count_events($1, 'Stopped(a)', '5min, object')"},
		{"frames of buses", "measure_frames($1, '{Speed(a), Acceleration(a)}', 'Bus(a)')"},
		{"frames of every object", "measure_frames($1, '{Speed(a)}')"},
	} {
		t.compare(table.name, t.scan, t.bySQL("select * from equivocal."+table.call, dataset))
	}
}
