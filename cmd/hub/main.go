// Command hub is fleetgen's controller and its command-line tool.
package main

import (
	"os"
	_ "time/tzdata" // CEL knows time zones by name, and the image has no other copy of them

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/fleetgen/fleetgen/internal/cli"
)

func main() {
	os.Exit(cli.Main(ctrl.SetupSignalHandler()))
}
