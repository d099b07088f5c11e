//go:build !container

package pgtest

// prepareHosts has nothing to do for local clusters.
func prepareHosts() error { return nil }

// newHost makes a host that is not yet started.
func newHost(settings []string) (host, error) { return newCluster(settings) }
