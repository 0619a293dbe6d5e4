package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"guardproof/internal/report"
	"guardproof/internal/store"
)

// ageFlag takes days or a Go duration. A bare number is refused: read as
// seconds, it would prune everything.
type ageFlag time.Duration

func (a *ageFlag) Type() string   { return "age" }
func (a *ageFlag) String() string { return strings.TrimPrefix(time.Duration(*a).String(), "0s") }

func (a *ageFlag) Set(text string) error {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		text = fmt.Sprint(24*days, "h")
	}
	age, err := time.ParseDuration(text)
	if err != nil || age <= 0 {
		return errors.New("give an age with its unit, such as 90d or 12h")
	}
	*a = ageFlag(age)
	return nil
}

func pruneCommand() *cobra.Command {
	var age ageFlag
	cmd := storeCommand("prune --older-than AGE", "Delete old runs", cobra.NoArgs, func(cmd *cobra.Command, s *store.Store, _ []string) error {
		removed, err := s.Prune(cmd.Context(), time.Now().Add(-time.Duration(age)))
		fmt.Println("Deleted " + report.Count(removed, "run") + ".")
		return err
	})
	cmd.Long = "Deletes old runs with their reports and traces. Servers, approvals, open drift and unresolved findings stay."
	cmd.Flags().Var(&age, "older-than", "delete runs older than this, such as 90d")
	_ = cmd.MarkFlagRequired("older-than") // it has just been added
	return cmd
}
