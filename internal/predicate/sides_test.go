package predicate_test

import "testing"

func TestSidesOfAHeading(t *testing.T) {
	// Going right on the screen, what is higher lies to the left.
	abreast := []script{straight(0, 300, 50, 0), straight(0, 250, 50, 0)}
	convoy := []script{straight(0, 300, 50, 0), straight(100, 305, 50, 0)}
	crossing := []script{straight(0, 300, 50, 0), straight(700, 590, 0, -50)}
	run(t, map[string]scripted{
		"to the left":    {"ToLeftOf(a, b)", abreast, "21 0-99"},
		"to the right":   {"ToRightOf(a, b)", abreast, "12 0-99"},
		"not far enough": {"ToLeftOf(a, b, 60px)", abreast, ""},
		"in line":        {"InLine(a, b)", convoy, "21 0-99"},
		"out of line":    {"InLine(a, b)", abreast, ""},
		"facing left":    {"Facing(a, b, 'left')", crossing, "21 0-99"},
		"facing right":   {"Facing(a, b, 'right')", crossing, "12 0-99"},
		"not opposite":   {"Facing(a, b, 'opposite')", convoy, ""},
		"middle":         {"Middle(a)", []script{straight(5, 300, 100, 0)}, "1 40-59"},
	})
}
