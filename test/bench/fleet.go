package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/fleetgen/fleetgen/test/testbed"
)

// teams is the number of namespaces in each member of a fleet. Each gets a ConfigMap and a cloned Secret.
const teams = 100

// counts are what the members have been asked, all together.
type counts struct {
	Gets, Lists, Writes int
	LastWrite           time.Time
}

// many is a hub with many members, real or simulated.
type many struct {
	*testbed.Fleet
	ctx         context.Context
	kubeconfigs [][]byte
	clients     []dynamic.Interface
	counts      func() counts
	// control asks the simulator something.
	control func(path string, answer any)
	stop    func()

	idleCores float64
}

func startHub(ctx context.Context, realMembers int) *many {
	m := &many{Fleet: startFleet(ctx, testbed.FleetOptions{Members: realMembers, Unregistered: true}), ctx: ctx}
	m.stop = func() { check(m.Stop()) }
	return m
}

func (m *many) add(endpoint testbed.Endpoint, token string) {
	config := endpoint.Config(token)
	config.Proxy = http.ProxyFromEnvironment // which gives each client its own connection, as it has to each cluster
	m.kubeconfigs, m.clients = append(m.kubeconfigs, endpoint.Kubeconfig(token)), append(m.clients, must(dynamic.NewForConfig(config)))
}

func startReal(ctx context.Context, count int) *many {
	m := startHub(ctx, count)
	for _, member := range m.Members {
		m.add(member.Endpoint, member.Token(testbed.HubUser))
		each(teams, func(i int) error { return member.Client.Create(ctx, namespace(team(i), matching)) })
	}
	m.counts = func() (c counts) {
		for _, member := range m.Members {
			requests := must(member.Audit.Requests())
			writes := requests.ButEvents().Writes()
			c.Gets += len(requests.Verb("get").Where(func(r testbed.Request) bool { return r.Name != "" && r.Name != metav1.NamespaceSystem }))
			c.Writes += len(writes)
			if len(writes) > 0 && writes[len(writes)-1].Time.After(c.LastWrite) {
				c.LastWrite = writes[len(writes)-1].Time
			}
		}
		return c
	}
	return m
}

func startSimulated(ctx context.Context, count int) *many {
	root := must(testbed.Root())
	binary := filepath.Join(root, "bin", "simulated")
	must(testbed.Go("build", "-o", binary, "./test/simulated"))
	simulator := exec.CommandContext(ctx, binary, fmt.Sprint("-members=", count), fmt.Sprint("-namespaces=", teams))
	simulator.Stderr = os.Stderr
	leash, out := must(simulator.StdinPipe()), must(simulator.StdoutPipe())
	check(simulator.Start())
	var endpoint testbed.Endpoint
	check(json.NewDecoder(out).Decode(&endpoint))

	m := startHub(ctx, 0)
	for i := range count {
		m.add(endpoint, strconv.Itoa(i))
	}
	client := must(rest.HTTPClientFor(endpoint.Config("")))
	m.control = func(path string, answer any) {
		response, err := client.Do(must(http.NewRequestWithContext(ctx, http.MethodGet, endpoint.URL+path, nil)))
		check(err)
		defer response.Body.Close()
		if answer != nil {
			check(json.NewDecoder(response.Body).Decode(answer))
		}
	}
	m.counts = func() (c counts) {
		m.control("/counts", &c)
		return c
	}
	m.stop = func() {
		check(m.Stop())
		check(leash.Close())
		check(simulator.Wait())
	}
	return m
}

func (m *many) size() int { return len(m.clients) }

// timeHub times from an apply on the hub to the last of so many writes, and counts the reads of single objects.
func (m *many) timeHub(document string, writes int) (time.Duration, int) {
	before, began := m.counts(), time.Now()
	check(m.HubCluster.Apply(m.ctx, document))
	until(m.ctx, func() bool { return m.counts().Writes >= before.Writes+writes })
	settle(m.ctx, m.Hub, m.size())
	after := m.counts()
	if after.Writes != before.Writes+writes {
		panic(fmt.Sprintf("%d writes, not %d", after.Writes-before.Writes, writes))
	}
	return after.LastWrite.Sub(began), after.Gets - before.Gets
}

func (m *many) register() {
	each(m.size(), func(i int) error { return m.Register(m.ctx, fmt.Sprint("member-", i), m.kubeconfigs[i], nil) })
	for i := range m.size() {
		must(m.HubCluster.Await(m.ctx, testbed.MemberCluster(fmt.Sprint("member-", i)), testbed.Ready))
	}
}

// fill gives each namespace a ConfigMap and, with clones, a Secret.
func (m *many) fill(clones bool) (took time.Duration) {
	check(m.HubCluster.Apply(m.ctx, source("Secret", 0)))
	names, documents := []string{"data"}, dataPolicy("data", 0)
	if clones {
		names, documents = append(names, "clone"), documents+"---"+clonePolicy(secrets)
	}
	downstreams, before, gets := len(names)*teams*m.size(), cpuTime(m.Hub), 0
	profile(m.ctx, "fill", m.size()/20+1, func() { took, gets = m.timeHub(documents, downstreams) })
	for _, name := range names {
		must(m.HubCluster.Await(m.ctx, testbed.Policy(name), testbed.Ready))
	}
	row(fmt.Sprintf("backfill of %d downstreams", downstreams), "%s", rounded(took))
	row("  hub CPU for each; reads in members", "%s; %d", rounded((cpuTime(m.Hub)-before)/time.Duration(downstreams)), gets)
	return took
}

func (m *many) rotate() {
	clones, onHub := teams*m.size(), len(must(m.HubCluster.Audit.Requests()))
	model := twinOf(secrets, must(m.clients[0].Resource(secrets).Namespace(team(0)).Get(m.ctx, "clone", metav1.GetOptions{})), "twin")
	twins := newTwins(m.ctx, model, m.clients, teams)
	twins.writeNext()

	var r race
	var cpu times
	gets := 0
	for run := 1; run <= *runs; run++ {
		r.run(func() (took time.Duration) {
			before, reads := cpuTime(m.Hub), 0
			profile(m.ctx, "rotation", m.size()/30+1, func() { took, reads = m.timeHub(source("Secret", run), clones) })
			cpu, gets = append(cpu, (cpuTime(m.Hub)-before)/time.Duration(clones)), gets+reads
			return took
		}, twins.writeNext)
	}
	r.report(fmt.Sprintf("rotate one Secret into %d clones", clones), 1)
	row("  hub CPU for each clone; reads in members", "%s; %d", cpu, gets)
	reads := must(m.HubCluster.Audit.Requests())[onHub:].Resource("secrets").Verb("get", "list")
	row("  reads of the source beyond its watch events", "%d %s", len(reads), against(float64(len(reads)), 0))
}

// idle returns the share of a core that the hub uses, and how many lists it makes in a second.
func (m *many) idle(span time.Duration) (cores, lists float64) {
	cpu, before := cpuTime(m.Hub), m.counts()
	time.Sleep(span)
	return (cpuTime(m.Hub) - cpu).Seconds() / span.Seconds(), float64(m.counts().Lists-before.Lists) / span.Seconds()
}

func benchCheck(ctx context.Context) {
	for _, kind := range []string{"real", "simulated"} {
		heading("Ten " + kind + " members")
		m := map[string]func(context.Context, int) *many{"real": startReal, "simulated": startSimulated}[kind](ctx, 10)
		func() {
			defer m.stop()
			m.register()
			m.fill(true)
			m.rotate()
			row("peak resident memory", "%.0f MiB", peakMemory(m.Hub))
			cores, _ := m.idle(20 * time.Second)
			row("idle CPU", "%.4f cores", cores)
		}()
	}
}
