package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"lemmata/server/advice"
)

type proveFlags struct {
	property, module, output string
	noLemmas                 bool
}

func proveCommand() *cobra.Command {
	var f proveFlags
	command := fileCommand("prove FILE... --property OP", "Find the lemmas and write the proof of an invariant, or a counterexample", f.run)
	command.Flags().StringVar(&f.property, "property", "", "the `invariant` to prove")
	command.Flags().StringVar(&f.module, "module", "", "prove it in this `module`, and not in the last one that has it")
	command.Flags().BoolVar(&f.noLemmas, "no-lemmas", false, "ignore the other invariants in the files")
	command.Flags().StringVar(&f.output, "output", "", "write the proof score to this `file`, and print only the summary")
	_ = command.MarkFlagRequired("property") // it has just been defined
	return command
}

func (f *proveFlags) run(ctx context.Context, in *invocation) error {
	in.warnOfObstacles()
	if _, isInput := in.given[in.absolute(f.output)]; isInput {
		return fmt.Errorf("%s is an input, and would be lost: name another file for --output", f.output)
	}
	subject, err := f.subject(in)
	if err != nil {
		return err
	}
	working, end := in.showProgress(ctx, "Proving")
	proof, err := subject.Prove(working, f.property, !f.noLemmas)
	if end(); err == nil {
		err = save(f.output, []byte(proof.Text))
	}
	switch {
	case err != nil:
	case in.json:
		err = in.printJSON(proof)
	case f.output != "" || proof.Text == "":
		in.Println(proof.Summary)
	default:
		in.Print(proof.Text)
	}
	if err == nil && proof.Status != "proved" {
		return errFindings
	}
	return err
}

func (f *proveFlags) subject(in *invocation) (advice.Provable, error) {
	subjects, err := in.subjects(f.module)
	if err != nil {
		return nil, err
	}
	properties := map[string]bool{}
	for _, subject := range subjects {
		if provable, ok := subject.(advice.Provable); ok {
			for _, name := range provable.Properties() {
				if properties[name] = true; name == f.property {
					return provable, nil
				}
			}
		}
	}
	if len(properties) == 0 {
		return nil, fmt.Errorf("there is no CafeOBJ invariant here: define %s by one equation on a state variable", f.property)
	}
	return nil, fmt.Errorf("there is no invariant %s, only %s", f.property, strings.Join(slices.Sorted(maps.Keys(properties)), ", "))
}
