package cli

import (
	"io"

	"github.com/spf13/cobra"
)

func serveCommand(stdin io.ReadCloser, stdout io.WriteCloser) *cobra.Command {
	return &cobra.Command{Use: "serve"}
}
