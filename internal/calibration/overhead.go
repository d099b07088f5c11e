package calibration

import (
	"regexp"
	"strconv"
	"strings"

	"equivocal/fault"
)

// MetresIn is the length of a unit such as "cm", or 0 if it is none.
func MetresIn(unit string) float64 {
	switch unit {
	case "m":
		return 1
	case "cm":
		return 0.01
	case "mm":
		return 0.001
	case "ft":
		return 0.3048
	case "yd":
		return 0.9144
	}
	return 0
}

// Overhead calibrates a camera that looks straight down from a scale: 12px/cm, 0.05m/px or 640px/45cm.
func Overhead(scale string) (*Calibration, error) {
	const finest, coarsest = 1e-9, 1e4 // metres in a pixel
	refusal := fault.New(fault.BadValue, "cannot read the scale %.40q", scale).
		WithHint("write pixels to a length in m, cm, mm, ft or yd, as in 12px/cm, 640px/45cm or 0.05m/px")
	parts := regexp.MustCompile(`^([\d.]+)([a-z]+)/([\d.]*)([a-z]+)$`).
		FindStringSubmatch(strings.ReplaceAll(strings.ToLower(scale), " ", ""))
	if parts == nil {
		return nil, refusal
	}
	pixels, length := parts[1:3], parts[3:5]
	if length[0] == "" {
		length[0] = "1"
	}
	if pixels[1] != "px" {
		pixels, length = length, pixels
	}
	across, _ := strconv.ParseFloat(pixels[0], 64) // 0 is refused below
	units, _ := strconv.ParseFloat(length[0], 64)
	metres := units * MetresIn(length[1]) / across
	if pixels[1] != "px" || !(metres >= finest && metres <= coarsest) {
		return nil, refusal
	}
	return &Calibration{Homography: Homography{metres, 0, 0, 0, -metres, 0, 0, 0, 1}, Errors: []float64{}}, nil
}
