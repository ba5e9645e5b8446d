// Command hub is fleetgen's controller and its command-line tool.
package main

import (
	"os"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/fleetgen/fleetgen/internal/cli"
)

func main() {
	os.Exit(cli.Main(ctrl.SetupSignalHandler()))
}
