// Package clusters connects to member clusters and stays connected.
//
// Credentials turns a kubeconfig or an Argo CD cluster Secret into a rest.Config, after refusing whatever would make
// the process read its own files, run a program, or trust an unverified server.
//
// A Member is one registration. It tries the credentials it is given, probes the cluster, and reports a State. New
// credentials are tried on the side and replace the old only once they work, so a broken Secret never costs a working
// connection.
//
// A Connection is one cluster at one address. The cluster's identity is the UID of its kube-system namespace, and a
// Connection ends when that changes. A new token or certificate for the same cluster is swapped in beneath the
// Connection's clients, so open watches carry on.
package clusters
