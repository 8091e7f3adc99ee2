package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/institutional/services"
	"cortex/internal/platform/lists"
)

func listServicesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the outside services, with their state and their backlog",
		Args:  cobra.NoArgs,
		RunE: withSettings(func(cmd *cobra.Command, _ []string, settings app.Settings) error {
			statuses, err := admin.ServiceStatuses(cmd.Context(), settings)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd, append([]listedService{}, lists.Map(statuses, toListedService)...))
			}
			return printServices(cmd, statuses)
		}),
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func printServices(cmd *cobra.Command, statuses []services.Status) error {
	table := newTable(cmd, "NAME\tCONSUMERS\tWAITING\tDEAD\tSUBGRAPH\tPERSONAL DATA\tSUBSCRIBES\tPUBLISHES")
	for _, status := range statuses {
		counts := "?\t?\t?"
		if queue := status.Queue; queue != nil {
			counts = fmt.Sprintf("%d\t%d\t%d", queue.Consumers, queue.Waiting, queue.Dead)
		}
		holds := "no"
		if status.HoldsPersonalData {
			holds = "yes"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", status.Name, counts, cmp.Or(status.Subgraph, "-"), holds,
			cmp.Or(strings.Join(status.Subscriptions, ","), "-"), cmp.Or(strings.Join(status.Publications, ","), "-"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	printLeftOut(cmd, statuses)
	return nil
}

func printLeftOut(cmd *cobra.Command, statuses []services.Status) {
	for _, status := range statuses {
		if status.Subgraph == services.LeftOut {
			cmd.Printf(
				"The subgraph of %s is left out of the graph: %s\nMend it, and run cortex service update %[1]s.\n",
				status.Name,
				status.SubgraphProblem,
			)
		}
	}
}

// listedService is a service as --json prints it. Its counts are missing if the broker could not give them.
type listedService struct {
	Name              string                 `json:"name"`
	Queue             string                 `json:"queue"`
	Exchange          string                 `json:"exchange"`
	Subscriptions     []string               `json:"subscriptions"`
	Publications      []string               `json:"publications"`
	Permissions       map[string]string      `json:"permissions"`
	HoldsPersonalData bool                   `json:"holds_personal_data"`
	Subgraph          string                 `json:"subgraph,omitempty"`
	SubgraphState     services.SubgraphState `json:"subgraph_state,omitempty"`
	SubgraphProblem   string                 `json:"subgraph_problem,omitempty"`
	Consumers         *int                   `json:"consumers,omitempty"`
	Waiting           *int                   `json:"waiting,omitempty"`
	DeadLetters       *int                   `json:"dead_letters,omitempty"`
}

func toListedService(status services.Status) listedService {
	routes := status.Routes()
	listed := listedService{
		Name:              status.Name,
		Queue:             routes.Queue().Name,
		Exchange:          routes.Exchange(),
		Subscriptions:     status.Subscriptions,
		Publications:      status.Publications,
		Permissions:       map[string]string{},
		HoldsPersonalData: status.HoldsPersonalData,
		Subgraph:          status.SubgraphURL,
		SubgraphState:     status.Subgraph,
		SubgraphProblem:   status.SubgraphProblem,
	}
	for _, permission := range status.Permissions {
		listed.Permissions[permission.Code] = permission.Description
	}
	if queue := status.Queue; queue != nil {
		listed.Consumers = &queue.Consumers
		listed.Waiting = &queue.Waiting
		listed.DeadLetters = &queue.Dead
	}
	return listed
}
