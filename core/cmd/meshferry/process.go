//go:build !js

package main

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
)

// A shell gives a command that a signal ended this status, plus the signal's number.
const exitSignalled = 128

// writing is held while a model's drafts exist.
var writing sync.Mutex

func holdSignals() (release func()) {
	writing.Lock()
	return writing.Unlock
}

// startProcess lets an interruption wait for the model that is being written, and has the batch go on when
// nobody reads its messages any more.
func startProcess() (args []string) {
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, ending := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(ending) { // as under nohup
			signal.Notify(signals, ending)
		}
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		writing.Lock()
		os.Exit(exitSignalled + int(number))
	}()
	return os.Args[1:]
}
