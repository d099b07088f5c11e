package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/calibration"
	"equivocal/internal/formats"
)

// roughFit is the error, in metres, above which a calibration is called into question.
const roughFit = 0.5

func calibrateCommand(a *app) *cobra.Command {
	var scope client.Scope
	var pairs []string
	var drop bool
	var scale string
	var size frameSize
	command := &cobra.Command{
		Use:   "calibrate DATASET [FILE]",
		Short: "Give a fixed camera its ground plane, so that queries can use metres",
		Long: `Takes four or more points on flat ground, each as a pixel and a place. FILE is a table with the
columns x and y, and either ground_x and ground_y (metres) or lat and lon (degrees).
A camera that looks straight down needs only --scale. With neither, lists the dataset's calibrations.`,
		Example: `  equivocal calibrate roads north.csv --camera north
  equivocal calibrate mice --scale 12px/cm
  equivocal calibrate yard --point 210,600=0,0 --point 1010,590=20,0 --point 860,250=20,15 --point 380,255=0,15`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			points, err := a.calibrationPoints(ctx, args[1:], pairs)
			if err != nil {
				return err
			}
			db, err := a.connect(ctx)
			switch {
			case err != nil:
				return err
			case drop && len(points) > 0:
				return fault.New(fault.BadValue, "--drop takes no points")
			case scale != "" && (drop || len(points) > 0):
				return fault.New(fault.BadValue, "--scale is a whole calibration, and takes no points or --drop")
			case scale != "":
				return a.calibrateOverhead(ctx, db, args[0], scope, size.drawn(), scale)
			case drop:
				return db.DropCalibration(ctx, args[0], scope)
			case len(points) == 0:
				return a.printCalibrations(ctx, db, args[0])
			}
			fit, err := db.CalibrateAt(ctx, args[0], scope, size.drawn(), points)
			if err != nil {
				return err
			}
			return a.printFit(points, fit)
		},
	}
	command.Flags().StringArrayVar(&pairs, "point", nil, "a pixel and its place in metres, as `X,Y=GX,GY`; may be repeated")
	command.Flags().StringVar(&scale, "scale", "",
		"the `SCALE` of a camera that looks straight down, such as 12px/cm, 640px/45cm or 0.05m/px")
	command.Flags().BoolVar(&drop, "drop", false, "remove the calibration")
	addDrawnSizeFlag(command, &size)
	addScopeFlags(command, &scope)
	return command
}

func (a *app) calibrateOverhead(
	ctx context.Context, db *client.Client, dataset string, scope client.Scope, size client.FrameSize, scale string,
) error {
	done, err := db.CalibrateOverhead(ctx, dataset, scope, size, scale)
	if err != nil {
		return err
	}
	a.note("calibrated %s; an object is at the centre of its box", output.Counted(done.Videos, "video"))
	zones, err := db.Zones(ctx, dataset, scope)
	if err != nil {
		return err
	}
	for _, z := range zones {
		if z.Anchor == client.AnchorBottom {
			a.note("the %s %q still tests the bottom of a box; add it again to test the centre", zoneKind(&z), z.Name)
		}
	}
	return nil
}

func (a *app) calibrationPoints(ctx context.Context, files, pairs []string) ([]client.CalibrationPoint, error) {
	marks := make([]calibration.Mark, len(pairs))
	for i, pair := range pairs {
		pixel, place, _ := strings.Cut(pair, "=")
		var pixelErr, placeErr error
		marks[i].Pixel, pixelErr = parsePoint(pixel)
		if marks[i].Ground, placeErr = parsePoint(place); pixelErr != nil || placeErr != nil {
			return nil, fault.New(fault.BadValue, "cannot read the point %q", pair).WithHint("write a pixel and its place, as in 410,300=0,3.5")
		}
	}
	points := calibration.Survey(marks)
	for _, path := range files {
		read, err := formats.ReadPoints(ctx, path, a.stdin)
		if err != nil {
			return nil, err
		}
		points = append(points, read...)
	}
	return points, nil
}

func (a *app) printFit(points []client.CalibrationPoint, fit client.Calibrated) error {
	r := output.NewTable("point", "x", "y", "error_m")
	for i, p := range points {
		r.Add(output.Int(i+1), output.Float(*p.X, -1), output.Float(*p.Y, -1), output.Float(fit.PointErrors[i], 3))
	}
	if err := a.print(r); err != nil {
		return err
	}
	if fit.HeldOutError == nil {
		a.note("calibrated %s; no point can be spared to measure the error, so add one or two", output.Counted(fit.Videos, "video"))
		return nil
	}
	a.note("calibrated %s; the error is %.2f m, or %.2f m for a point left out of the fit", output.Counted(fit.Videos, "video"), fit.Error, *fit.HeldOutError)
	if fit.Error > roughFit {
		a.note("that is rough: check the points with the largest errors, and that the ground is flat")
	}
	return nil
}

func (a *app) printCalibrations(ctx context.Context, db *client.Client, dataset string) error {
	if _, err := db.Dataset(ctx, dataset); err != nil {
		return err
	}
	calibrations, err := db.Calibrations(ctx, dataset)
	if err != nil {
		return err
	}
	r := output.NewTable("camera", "video", "points", "error_m", "held_out_error_m", "px_per_m")
	for _, c := range calibrations {
		var scale output.Cell
		if len(c.Points) == 0 {
			scale = output.Float(1/c.Homography[0], 3)
		}
		r.Add(output.Optional(c.Camera), output.Optional(c.Video), output.Int(len(c.Points)), output.Float(c.Error, 3),
			output.OptionalFloat(c.HeldOutError, 3), scale)
	}
	return a.printCounted(r, "calibration")
}
