package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/fleetgen/fleetgen/test/testbed"
)

const farAway = 100 * time.Millisecond

// benchFar times the hub and the commands on one member, which is registered in turn as it is and behind a relay.
func benchFar(ctx context.Context) {
	s := newSingle(ctx, 3000)
	defer s.stop()
	relay := must(testbed.StartRelay(s.member.Endpoint, farAway))
	defer relay.Stop()
	s.apply(dataPolicy("data", 0))

	var backfill, edit, inventory race
	var nearDiff, farDiff race
	version := 0
	at := func(endpoint testbed.Endpoint, diff *race) (filled, edited, listed time.Duration) {
		s.moveTo(endpoint)
		version++
		filled = s.apply(dataPolicy(fmt.Sprint("data-", version), 0)).took
		previewed := s.command(dataPolicy("data", version), fmt.Sprintf("%d to update", s.count), "diff", "--summary", "-f", "-")
		edited = s.apply(dataPolicy("data", version)).took
		diff.add(previewed.took, edited)
		return filled, edited, s.command("", team(s.count-1), "inventory", "--policy=data").took
	}
	for range *runs {
		nearFill, nearEdit, nearList := at(s.member.Endpoint, &nearDiff)
		farFill, farEdit, farList := at(relay.Endpoint, &farDiff)
		backfill.add(farFill, nearFill)
		edit.add(farEdit, nearEdit)
		inventory.add(farList, nearList)
	}
	backfill.report(fmt.Sprintf("backfill %s away, against near", farAway), 1.5)
	edit.report(fmt.Sprintf("policy edit %s away, against near", farAway), 1.5)
	nearDiff.report("hub diff near, against making that edit", 1.5)
	farDiff.report("hub diff far, against making that edit", 1.5)
	row("hub inventory: near; far", "%s; %s", inventory.rival, inventory.ours)
}

// moveTo has a new hub process reach the member at an endpoint, so that it has learned nothing of the way.
func (s *single) moveTo(endpoint testbed.Endpoint) {
	check(s.Register(s.ctx, s.member.Name, endpoint.Kubeconfig(s.member.Token(testbed.HubUser)), nil))
	restart(s.Hub)
	time.Sleep(2 * time.Second) // It would seem settled while it waits for its lists.
	settle(s.ctx, s.Hub, 1)
}

// benchInventory lists a member in which each namespace has a clone, and a patch in an object of someone else's.
func benchInventory(ctx context.Context) {
	s := newSingle(ctx, 5000)
	defer s.stop()
	each(s.count, func(i int) error { return s.member.Client.Create(ctx, testbed.ConfigMap(team(i), "theirs").Object()) })
	s.apply(source("ConfigMap", 0) + "\n---" + clonePolicy(configMaps))
	s.apply(patchPolicy(0))
	var took times
	var peak float64
	for range *runs {
		listed := s.command("", team(s.count-1), "inventory")
		took, peak = append(took, listed.took), max(peak, listed.peak)
	}
	row("hub inventory of their clones and patches", "%s; peak resident memory %.0f MiB", took, peak)
}

// ran is what a command has cost. peak is in MiB.
type ran struct {
	took time.Duration
	peak float64
}

// command runs one as the hub cluster's admin, and checks that its output has some text.
func (s *single) command(input, expected string, args ...string) ran {
	var output strings.Builder
	command := exec.CommandContext(s.ctx, cmp.Or(*program, must(testbed.HubBinary())), append(args, "--kubeconfig="+s.HubCluster.KubeconfigFile())...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(input), &output, os.Stderr
	began, peak := time.Now(), make(chan float64)
	check(command.Start())
	go func() { peak <- lastPeak(command.Process.Pid) }()
	err := command.Wait()
	took := time.Since(began)
	if exit, exited := errors.AsType[*exec.ExitError](err); !exited || args[0] != "diff" || exit.ExitCode() != 1 { // That is for changes.
		check(err)
	}
	if !strings.Contains(output.String(), expected) {
		panic(fmt.Sprintf("hub %s did not print %q, but: %.500s", args[0], expected, &output))
	}
	return ran{took, <-peak}
}

// lastPeak follows a process's peak memory until it ends.
func lastPeak(pid int) (last float64) {
	for {
		peak, err := peakOf(pid)
		if err != nil {
			return last
		}
		last = peak
		time.Sleep(10 * time.Millisecond)
	}
}
