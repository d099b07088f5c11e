package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/zone"
)

func zoneCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:     "zone COMMAND",
		Aliases: []string{"zones"},
		Short:   "Add, list and remove zones and lines",
		Long: `Zones are polygons, and lines have a direction. Both are in pixels or, on a map, in metres or as
longitude,latitude. One belongs to the whole dataset, to a camera or to a video; of those with the
same name, the narrowest is used.`,
	}, zoneAddCommand(a), zoneImportCommand(a), zoneListCommand(a), zoneDropCommand(a))
}

func addAnchorFlag(command *cobra.Command, anchor *predicate.Anchor) {
	command.Flags().StringVar((*string)(anchor), "anchor", "",
		"the `POINT` of a box that is tested: bottom or centre (default: centre if seen from straight above)")
}

func addDrawnSizeFlag(command *cobra.Command, size *frameSize) {
	command.Flags().Var(size, "size", "size of the frames that the pixels are of (default: that of the videos)")
}

func (s *frameSize) drawn() client.FrameSize {
	return client.FrameSize{Width: s.width, Height: s.height}
}

func zoneAddCommand(a *app) *cobra.Command {
	var z client.Zone
	var size frameSize
	command := &cobra.Command{
		Use:   "add DATASET NAME X,Y X,Y...",
		Short: "Add or replace a zone, or with two points or --line, a line",
		Example: `  equivocal zone add roads crossing 410,300 520,295 560,480 400,490 --camera north
  equivocal zone add roads stop_line 380,490 390,300`,
		Args: cobra.MinimumNArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			var points []calibration.Point
			for _, text := range strings.Fields(strings.Join(args[2:], " ")) {
				point, err := parsePoint(text)
				if err != nil {
					return err
				}
				points = append(points, point)
			}
			z.Name, z.Paths, z.Line = args[1], [][]calibration.Point{points}, z.Line || len(points) == 2
			z.Size = size.drawn()
			return a.setZones(command, args[0], z)
		},
	}
	command.Flags().BoolVar(&z.Line, "line", false, "join the points into a line, not a polygon")
	addAnchorFlag(command, &z.Anchor)
	addDrawnSizeFlag(command, &size)
	addScopeFlags(command, &z.Scope)
	return command
}

func parsePoint(text string) (p calibration.Point, err error) {
	x, y, _ := strings.Cut(text, ",")
	if p.X, err = strconv.ParseFloat(strings.TrimSpace(x), 64); err == nil {
		p.Y, err = strconv.ParseFloat(strings.TrimSpace(y), 64)
	}
	if err != nil {
		return p, fault.New(fault.BadValue, "cannot read the point %q", text).WithHint("write two numbers with a comma between, as in 410,300")
	}
	return p, nil
}

func zoneImportCommand(a *app) *cobra.Command {
	var anchor predicate.Anchor
	var size frameSize
	var scope client.Scope
	command := &cobra.Command{
		Use:     "import DATASET FILE",
		Short:   "Add or replace the polygons and lines of a GeoJSON file",
		Long:    "Each feature needs the property name. Its properties anchor, frame_size, and camera or video, replace the flags.",
		Example: "  equivocal zone import roads junction.geojson --camera north",
		Args:    cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			document, err := a.readText(args[1])
			if err != nil {
				return err
			}
			zones, err := zone.Parse(document, anchor, scope)
			if err != nil {
				return fmt.Errorf("%s: %w", args[1], err)
			}
			for i := range zones {
				zones[i].Size = cmp.Or(zones[i].Size, size.drawn())
			}
			return a.setZones(command, args[0], zones...)
		},
	}
	addAnchorFlag(command, &anchor)
	addDrawnSizeFlag(command, &size)
	addScopeFlags(command, &scope)
	return command
}

func (a *app) setZones(command *cobra.Command, dataset string, zones ...client.Zone) error {
	db, err := a.connect(command.Context())
	if err != nil {
		return err
	}
	if err := db.SetZones(command.Context(), dataset, zones...); err != nil {
		return err
	}
	stored, err := db.Zones(command.Context(), dataset, client.Scope{})
	if err != nil {
		return err
	}
	for _, z := range stored {
		isSame := func(set client.Zone) bool { return set.Name == z.Name && set.Scope == z.Scope }
		if slices.ContainsFunc(zones, isSame) {
			a.note("set the %s %q for %s; its anchor is the %s of a box", zoneKind(&z), z.Name, z.Scope, z.Anchor)
		}
	}
	return nil
}

// guardPoints keeps the points of a zone, such as -5,3 on a map, from being read as flags.
func guardPoints(args []string) []string {
	if !slices.Contains(args, "add") {
		return args
	}
	guarded := slices.Clone(args)
	for i, arg := range args {
		first, _, _ := strings.Cut(arg, " ")
		if _, err := parsePoint(first); err == nil && arg[0] == '-' {
			guarded[i] = " " + arg
		}
	}
	return guarded
}

func zoneKind(z *client.Zone) string {
	if z.Line {
		return "line"
	}
	return "zone"
}

func zoneListCommand(a *app) *cobra.Command {
	var scope client.Scope
	var geoJSON bool
	command := &cobra.Command{
		Use:   "list DATASET",
		Short: "List the zones and lines, or those in force for a camera or a video",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			zones, err := db.Zones(ctx, args[0], scope)
			if err != nil {
				return err
			}
			if !geoJSON {
				return a.print(zoneResults(zones))
			}
			document, err := zone.Marshal(zones)
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, output.JSON(document).Shown())
			}
			return err
		}),
	}
	command.Flags().BoolVar(&geoJSON, "geojson", false, "write them as GeoJSON, which zone import reads")
	addScopeFlags(command, &scope)
	return command
}

func zoneResults(zones []client.Zone) *output.Table {
	const mostShown = 6
	r := output.NewTable("name", "kind", "camera", "video", "anchor", "points")
	for _, z := range zones {
		var shown []string
		for _, p := range slices.Concat(z.Paths...) {
			shown = append(shown, fmt.Sprintf("%g,%g", p.X, p.Y))
		}
		if len(shown) > mostShown {
			shown = append(shown[:mostShown], fmt.Sprintf("and %d more", len(shown)-mostShown))
		}
		r.Add(output.Text(z.Name), output.Text(zoneKind(&z)), output.Optional(z.Camera), output.Optional(z.Video), output.Text(string(z.Anchor)),
			output.JSON(z.Paths).ShownAs(strings.Join(shown, " ")))
	}
	return r
}

func zoneDropCommand(a *app) *cobra.Command {
	var scope client.Scope
	command := &cobra.Command{
		Use:   "drop DATASET NAME",
		Short: "Remove a zone or a line",
		Args:  cobra.ExactArgs(2),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			if err := db.DropZone(ctx, args[0], args[1], scope); err != nil {
				return err
			}
			a.note("removed %q from %s", args[1], scope)
			return nil
		}),
	}
	addScopeFlags(command, &scope)
	return command
}
