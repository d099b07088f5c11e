package main

import "github.com/spf13/cobra"

func init() { register(benchCommand) }

var benchmarks []func(*app) *cobra.Command

// registerBench adds a subcommand of bench. Each calls it from the init function of its own file.
func registerBench(command func(*app) *cobra.Command) { benchmarks = append(benchmarks, command) }

func benchCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "bench", Short: "Measure speed and quality"}
	for _, benchmark := range benchmarks {
		command.AddCommand(benchmark(a))
	}
	return command
}
