package main

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// frameSize is the value of --size. Zero is not given.
type frameSize struct{ width, height int }

var sizePattern = regexp.MustCompile(`^\s*([1-9]\d{0,5})\s*[xX×]\s*([1-9]\d{0,5})\s*$`)

func (s *frameSize) Type() string { return "WxH" }

func (s *frameSize) String() string {
	if s.width == 0 {
		return ""
	}
	return fmt.Sprintf("%dx%d", s.width, s.height)
}

func (s *frameSize) Set(text string) (err error) {
	parts := sizePattern.FindStringSubmatch(text)
	if parts == nil {
		return errors.New("give the width and height in pixels, such as 1920x1080")
	}
	if s.width, err = strconv.Atoi(parts[1]); err == nil {
		s.height, err = strconv.Atoi(parts[2])
	}
	return err
}
