package cli

import (
	"io"
	"runtime"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"lemmata/analysis/workspace/parallel"
	"lemmata/server/lsp"
)

// stdio joins the two directions of the standard streams.
type stdio struct {
	io.ReadCloser
	io.Writer
}

func serveCommand(stdin io.ReadCloser, stdout io.Writer) *cobra.Command {
	var verbose bool
	command := &cobra.Command{
		Use: "serve", Short: "Run the language server on standard input and output", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			level := zap.WarnLevel
			if verbose {
				level = zap.DebugLevel
			}
			// With threads to spare, a keystroke does not queue behind the learner's workers.
			runtime.GOMAXPROCS(parallel.Workers + 2)
			encoder := zapcore.NewConsoleEncoder(zap.NewDevelopmentEncoderConfig())
			log := zap.New(zapcore.NewCore(encoder, zapcore.Lock(zapcore.AddSync(command.ErrOrStderr())), level))
			if err := lsp.Serve(command.Context(), stdio{stdin, stdout}, version(), log); err != nil {
				log.Error("the server has ended", zap.Error(err))
				return errFindings
			}
			return nil
		},
	}
	command.Flags().Bool("stdio", true, "use standard input and output, the only transport; editors pass this")
	command.Flags().BoolVar(&verbose, "verbose", false, "log each message and its time to standard error")
	return command
}
