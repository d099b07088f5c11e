package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
)

// pairsFlag is the value of a flag that takes KEY=VALUE and may be repeated.
type pairsFlag map[string][]string

func (p *pairsFlag) Type() string   { return "KEY=VALUE" }
func (p *pairsFlag) String() string { return "" }

func cutPair(text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, "=")
	if !ok || key == "" {
		return "", "", errors.New("write KEY=VALUE, such as weather=rain")
	}
	return key, value, nil
}

func (p *pairsFlag) Set(text string) error {
	key, value, err := cutPair(text)
	if err != nil {
		return err
	}
	if *p == nil {
		*p = pairsFlag{}
	}
	(*p)[key] = append((*p)[key], value)
	return nil
}

// addWhereFlag lets --where fill a filter.
func addWhereFlag(command *cobra.Command, filter *client.Filter) {
	command.Flags().Var((*pairsFlag)(filter), "where",
		"only videos with this camera or metadata, as in camera=north; a repeated key allows any of its values")
}

// addSelectionFlags lets --video and --where choose videos.
func addSelectionFlags(command *cobra.Command, in *client.Selection) {
	command.Flags().StringArrayVar(&in.Videos, "video", nil, "look only in the video with this `NAME`; may be repeated")
	addWhereFlag(command, &in.Filter)
}

// addScopeFlags lets --camera and --video say whose zone or calibration is meant.
func addScopeFlags(command *cobra.Command, scope *client.Scope) {
	command.Flags().StringVar(&scope.Camera, "camera", "", "of the camera with this `NAME`, for all its videos")
	command.Flags().StringVar(&scope.Video, "video", "", "of only the video with this `NAME`")
	command.MarkFlagsMutuallyExclusive("camera", "video")
}
