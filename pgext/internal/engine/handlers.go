// Package engine lists the extension's SQL functions, which its subpackages implement on package pgcall.
//
// A handler opens a dataset, which fixes the version that the call sees. It scans the dataset's
// segments, or runs an operation on them wherever they are stored. See docs/architecture.md.
package engine

import (
	"equivocal/internal/ingest/facts"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/engine/find"
	"equivocal/pgext/internal/engine/manage"
	"equivocal/pgext/internal/engine/search"
	"equivocal/pgext/internal/engine/table"
	"equivocal/pgext/internal/engine/task"
	"equivocal/pgext/internal/pgcall"
)

// Handlers has one for each function of sql/parts that is declared as equivocal_call.
var Handlers = pgcall.Handlers{
	"find":                  find.Events,
	"find_segments":         find.Segments,
	"find_severity":         find.Severity,
	"explain":               find.Explain,
	"read_query":            find.ReadQuery,
	"spell_query":           find.SpellQuery,
	"review":                find.Review,
	"predicates":            find.Predicates,
	"check_cameras":         dataset.CheckCameras,
	"bind_standing":         find.BindStanding,
	"bind":                  find.Bind,
	"query_sql":             find.QuerySQL,
	"table_sql":             find.TableSQL,
	"segment_objects":       find.SegmentObjects,
	"segment_attributes":    find.SegmentAttributes,
	"segment_relationships": find.SegmentRelationships,

	"count_events":    table.CountEvents,
	"count_movements": table.CountMovements,
	"list_tracks":     table.ListTracks,
	"measure_frames":  table.MeasureFrames,
	"read_measures":   table.ReadMeasures,

	"search":         search.Search,
	"locate":         search.Locate,
	"sentence_graph": search.SentenceGraph,
	"sentence_notes": search.SentenceNotes,
	"sentence_query": search.SentenceQuery,
	"set_word":       search.SetWord,
	"train_weights":  search.TrainWeights,
	"weights_of":     search.Weights,

	"create_task":           task.Create,
	"set_task":              task.Set,
	"drop_task":             task.Drop,
	"check_task":            task.Check,
	"label":                 task.Label,
	"add_labels":            task.AddLabels,
	"add_label_rows":        task.AddLabelRows,
	"propose_marks":         task.ProposeMarks,
	"skip":                  task.Skip,
	"next_segment":          task.NextSegment,
	"synthesize/2":          task.Synthesize,
	"synthesize":            task.SynthesizeFromExamples,
	"task_history":          task.History,
	"task_status":           task.Status,
	"doubted_labels":        task.DoubtedLabels,
	"segment_probabilities": task.SegmentProbabilities,

	"check_dataset":        dataset.Check,
	"load":                 manage.Load,
	"set_dataset":          manage.SetDataset,
	"drop_dataset":         manage.DropDataset,
	"choose_videos":        manage.ChooseVideos,
	"set_videos":           manage.SetVideos,
	"set_object_sizes":     manage.SetObjectSizes,
	"set_zones":            manage.SetZones,
	"set_zone":             manage.SetZone,
	"set_line":             manage.SetLine,
	"drop_zone":            manage.DropZone,
	"list_zones":           manage.ListZones,
	"calibrate":            manage.Calibrate,
	"drop_calibration":     manage.DropCalibration,
	"list_calibrations":    manage.ListCalibrations,
	"add_attributes":       manage.ChangeFacts(facts.AddingAttributes),
	"remove_attributes":    manage.ChangeFacts(facts.RemovingAttributes),
	"add_relationships":    manage.ChangeFacts(facts.AddingRelationships),
	"remove_relationships": manage.ChangeFacts(facts.RemovingRelationships),
	"define_predicate":     manage.DefinePredicate,
	"drop_predicate":       manage.DropPredicate,
	"refresh_predicates":   manage.RefreshPredicates,
	"outdated_predicates":  manage.OutdatedPredicates,
	"copy_query":           manage.CopyQuery,
	"save_query":           manage.SaveQuery,
	"drop_query":           manage.DropQuery,

	"repair_shards": manage.RepairShards,
	"ask_part_step": dataset.Serve(
		find.MatchSegments, find.MatchEvents, table.DescribeTracks, search.Rank, task.Shuffle, dataset.Digests,
	),
}
