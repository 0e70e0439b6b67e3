// Lemmata finds, checks and invents lemmas for CafeOBJ proofs, as a language
// server and on the command line.
package main

import (
	"context"
	"os"

	"lemmata/server/cli"
)

func main() {
	paceCollector()
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
