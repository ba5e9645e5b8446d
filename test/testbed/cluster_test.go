package testbed

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

func TestAuditRecordsEveryUserButTheAdmin(t *testing.T) {
	cluster := NewCluster(t, ClusterOptions{ControllerManager: true, Users: []string{"guest"}})
	create := func(token, as, name string, dryRun ...string) error {
		config := cluster.Config(token)
		config.Impersonate.UserName = as
		object := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name}}
		_, err := kubernetes.NewForConfigOrDie(config).CoreV1().ConfigMaps("default").
			Create(t.Context(), object, metav1.CreateOptions{DryRun: dryRun})
		return err
	}
	robot, err := cluster.ServiceAccountToken(t.Context(), "default", "robot")
	require.NoError(t, err)

	require.NoError(t, create(cluster.Token(AdminUser), "", "unseen"))
	require.NoError(t, create(cluster.Token(HubUser), "", "made"))
	require.NoError(t, create(cluster.Token(HubUser), "", "tried", metav1.DryRunAll))
	require.Error(t, create(cluster.Token(HubUser), "tenant", "refused"))
	require.Error(t, create(cluster.Token("guest"), "", "refused"))
	require.Error(t, create(robot, "", "refused"))

	driver := cluster.For(t)
	var seen []string
	for _, r := range driver.Requests() {
		seen = append(seen, fmt.Sprintf("%s as %q: %s, dry run %t", r.User, r.As, r, r.DryRun))
	}
	assert.ElementsMatch(t, []string{
		`hub as "": create configmaps default/made: 201, dry run false`,
		`hub as "": create configmaps default/tried: 201, dry run true`,
		`hub as "tenant": create configmaps default/: 403, dry run false`,
		`guest as "": create configmaps default/: 403, dry run false`,
		`system:serviceaccount:default:robot as "": create configmaps default/: 403, dry run false`,
	}, seen)
	assert.Len(t, driver.Requests().Writes(), 1)

	underWay, answered := make(chan struct{}), make(chan error)
	driver.Mutate("default", func(object *Object, _ bool) {
		if object.GetName() == "slow" {
			close(underWay)
			time.Sleep(100 * time.Millisecond)
		}
	})
	go func() { answered <- create(cluster.Token(HubUser), "", "slow") }()
	<-underWay
	assert.Len(t, driver.Requests().Writes(), 2, "a write that is under way is waited for")
	require.NoError(t, <-answered)
}

func TestHasMatchesOnlyWhatThePatternNames(t *testing.T) {
	objects, err := Decode(`{apiVersion: v1, kind: Thing, spec: {size: 1, text: "1", list: [{a: 1, b: 2}]}}`)
	require.NoError(t, err)
	for pattern, matches := range map[string]bool{
		`spec: {size: 1}`:              true,
		`spec: {size: 2}`:              false,
		`spec: {text: 1}`:              false,
		`spec: {other: null}`:          true,
		`spec: {size: null}`:           false,
		`spec: {list: [{a: 1}]}`:       true,
		`spec: {list: [{a: 2}]}`:       false,
		`spec: {list: [{a: 1}, {}]}`:   false,
		`status: {missing: {deep: 1}}`: false,
		`spec: {`:                      false,
	} {
		assert.Equal(t, matches, Has(pattern)(objects[0]) == nil, pattern)
	}
}
