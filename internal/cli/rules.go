package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"guardproof/internal/hint"
	"guardproof/internal/inspect"
	"guardproof/internal/policy"
	"guardproof/internal/report"
	"guardproof/internal/result"
)

func rulesCommand() *cobra.Command {
	list := &report.RuleList{Header: result.NewHeader("rules", result.OK)}
	cmd := &cobra.Command{
		Use:   "rules [ID]",
		Short: "List the rules, or explain one",
		Long:  "Lists the rules, or explains one with examples. ID may also be an MCP-GuardBench id, such as MA-003.",
		Args:  cobra.MaximumNArgs(1),
	}
	cmd.Flags().BoolVar(&list.Explain, "details", false, "explain every rule")
	out := addOutput(cmd, list)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		list.Rules = append(inspect.Rules(), policy.Rules()...)
		if len(args) == 1 {
			list.Explain = true
			list.Rules = slices.DeleteFunc(list.Rules, func(rule result.Rule) bool {
				return !strings.EqualFold(rule.ID, args[0]) && !slices.Contains(rule.GuardBench, strings.ToUpper(args[0]))
			})
		}
		if len(list.Rules) == 0 {
			return hint.With(fmt.Errorf("no rule is called %q", args[0]), "guardproof rules lists them all")
		}
		return out.write(list, list.Outcome)
	}
	return cmd
}
