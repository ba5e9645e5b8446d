package testbed

import (
	"errors"
	"os"
)

// Backup copies etcd's files, for which etcd is stopped briefly. restore takes the cluster back to that copy, with the
// resource versions of that time, and restarts the API server at its address.
func (c *Cluster) Backup() (restore func() error, err error) {
	out, err := c.dir.openLog()
	if err != nil {
		return nil, err
	}
	etcd, server := c.plane.Etcd, c.plane.APIServer
	etcd.Out, etcd.Err, server.Out, server.Err = out, out, out, out
	saved := c.dir.path("etcd-backup")

	_ = etcd.Stop() // as in Stop
	if err := errors.Join(os.CopyFS(saved, os.DirFS(etcd.DataDir)), etcd.Start()); err != nil {
		return nil, errors.Join(err, out.Close())
	}
	return func() error {
		defer out.Close()
		_, _ = server.Stop(), etcd.Stop()
		return errors.Join(os.RemoveAll(etcd.DataDir), os.Rename(saved, etcd.DataDir), etcd.Start(), server.Start())
	}, nil
}
