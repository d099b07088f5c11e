package main

import "github.com/spf13/cobra"

func benchCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "bench", Short: "Measure speed and quality"}
	command.AddCommand(benchSpeedCommand(a), benchSynthesisCommand(a), benchDescriptionsCommand(a))
	return command
}
