//go:build unix

package main

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain makes the test program the command, for the tests that need a process.
func TestMain(m *testing.M) {
	if os.Getenv("RUN_AS_MESHFERRY") != "" {
		main()
	}
	os.Exit(m.Run())
}

func process(t *testing.T, args ...string) *exec.Cmd {
	program, err := os.Executable()
	must(t, err)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Env = append(os.Environ(), "RUN_AS_MESHFERRY=1")
	return command
}

func TestWhatCannotBeReadIsNotReplaced(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "b.obj", triangle)
	must(t, syscall.Mkfifo("a.glb", 0o666))
	must(t, os.Symlink("elsewhere.glb", "b.glb"))
	meshferry(t, 0, "a.obj", "b.obj")
	checkFiles(t, "a.glb a.obj a_converted.glb b.glb b.obj b_converted.glb")
}

func TestABatchOutlivesTheReaderOfItsMessages(t *testing.T) {
	inFolderWith(t, "a.obj", triangle, "b.obj", triangle)
	reader, writer, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	command := process(t)
	command.Stdout = writer
	must(t, command.Run())
	checkFiles(t, "a.glb a.obj b.glb b.obj")
}

func TestAnInterruptionLeavesNoDraft(t *testing.T) {
	var entries []string
	for _, name := range strings.Split("abcdefghijklmnopqrstuvwxyz", "") {
		entries = append(entries, name+".obj", strings.Repeat(triangle, 5000))
	}
	inFolderWith(t, entries...)
	command := process(t, ".", "-o", "out")
	must(t, command.Start())
	for _, err := os.Stat("out"); err != nil; _, err = os.Stat("out") {
		time.Sleep(50 * time.Microsecond)
	}
	must(t, command.Process.Signal(syscall.SIGTERM))
	_ = command.Wait() // It may have been done already.
	if status := command.ProcessState.ExitCode(); status != 0 && status != exitSignalled+int(syscall.SIGTERM) {
		t.Errorf("the status is %d", status)
	}
	written, err := os.ReadDir("out")
	must(t, err)
	if len(written) == 0 || written[0].Name() != "a.glb" {
		t.Errorf("out has %v", written)
	}
}

func TestAWriteErrorNamesTheOutput(t *testing.T) {
	inFolderWith(t, "a.obj", triangle)
	name := strings.Repeat("n", 300) + ".glb"
	if _, stderr := meshferry(t, exitFailed, "a.obj", "-o", name); !strings.Contains(stderr, name) || strings.Contains(stderr, ".meshferry-") {
		t.Errorf("it says %s", stderr)
	}
	checkFiles(t, "a.obj")
}

func TestNoNameTurnsTheTerminalsText(t *testing.T) {
	inFolderWith(t, "a\u202e\u009b.obj", "mtllib b\u202e.mtl\n"+triangle)
	stdout, stderr := meshferry(t, 0, "--json")
	if strings.ContainsAny(stdout+stderr, "\u202e\u009b") || !strings.Contains(stdout, `"a\u202e\u009b.obj"`) {
		t.Errorf("it says %+q", stdout+stderr)
	}
	checkFiles(t, "a__.glb a\u202e\u009b.obj")
}
