// Package model is a learned predicate: the features that it reads, its trees and weights, and their stored form.
// A model is data, and nothing in it is run as code.
package model

import (
	"math"

	"equivocal/internal/simd"
)

// Model scores an object, or a pair, in each frame: from 0 to 1, and above Threshold where it shows the event.
type Model struct {
	Objects int
	// Inputs are bound measures, each compared with 0 in its unit, and conditions. See match.InputVariables.
	Inputs   []string
	Features []Feature
	Scorer
	Step      float32 // the seconds between the frames that are scored
	Threshold float32
}

// Scorer is the mean of a logistic regression and of a forest.
type Scorer struct {
	Weights []float32 // one for each entry of a row
	Trees   []Tree
}

// RowWidth is the length of a row of so many features. Its last entry is Full, for the intercept.
func RowWidth(features int) int { return (features/simd.ShortsAtOnce + 1) * simd.ShortsAtOnce }

// Logistic is the chance that log odds give.
func Logistic(logOdds float64) float64 { return 1 / (1 + math.Exp(-logOdds)) }

// Score writes that of each of some rows.
func (s *Scorer) Score(scores []float32, rows []int16) {
	width := len(s.Weights)
	for i := range scores {
		row, leaves := rows[i*width:][:width], 0
		for _, tree := range s.Trees {
			leaves += tree.Leaf(row)
		}
		linear := float32(Logistic(float64(simd.Dot(s.Weights, row))))
		scores[i] = (linear + float32(leaves)/float32(len(s.Trees)*Full)) / 2
	}
}

// Smooth replaces each score of one object's rows with the mean of it and its two neighbours.
func Smooth(scores []float32) {
	var previous, before float32
	for i, own := range scores {
		sum, n := previous+own, before+1
		if i+1 < len(scores) {
			sum, n = sum+scores[i+1], n+1
		}
		scores[i], previous, before = sum/n, own, 1
	}
}

// Stride is how many frames apart those are that are scored. Their numbers are its multiples.
func Stride(step float32, fps float64) int { return max(1, Frames(float64(step), fps)) }

// Reach is how many frames to each side some features read of their inputs.
func Reach(features []Feature, fps float64) (reach int) {
	for i := range features {
		reach = max(reach, features[i].half(fps))
	}
	return reach
}
