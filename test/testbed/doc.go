// Package testbed runs real Kubernetes control planes and the real hub program on loopback, for tests, the demo and
// benchmarks.
//
// A [Cluster] is etcd, kube-apiserver and, if wanted, kube-controller-manager. Its audit log records every request
// but the testbed's own. A [Hub] is the hub as a process, and a [Fleet] is one with its cluster and members. A [Proxy]
// stands between the hub and a cluster and injects faults. All of these return errors; [Cluster.For] gives a
// [Driver], which fails a test instead.
//
// The programs come from $KUBEBUILDER_ASSETS, or else from bin/k8s, which `make control-plane` fills. None of them
// outlives the process that started it, however that ends.
package testbed
