// Guardproof shows what AI agents are exposed to, stops it, and proves whether
// a guard really works.
package main

import (
	"os"

	"guardproof/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
