package main

import (
	"os"
	"os/exec"
	"os/signal"
)

// become runs a program and exits as it does, since Windows cannot replace a process.
func become(program string, args []string) error {
	signal.Notify(make(chan os.Signal, 1), os.Interrupt) // Ctrl-C is meant for the program
	command := exec.Command(program, args...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); command.ProcessState == nil {
		return err
	}
	os.Exit(command.ProcessState.ExitCode())
	return nil
}
