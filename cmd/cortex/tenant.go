package main

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"cortex/internal/admin"
	"cortex/internal/app"
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/ids"
)

func tenantCommand() *cobra.Command {
	return group(
		"tenant",
		"Manage institutions",
		createTenantCommand(),
		listTenantsCommand(),
		linkCommand(),
		republishCommand(),
	)
}

func createTenantCommand() *cobra.Command {
	var timeZone, email, name string
	cmd := &cobra.Command{
		Use:   "create NAME --admin-email ADDRESS",
		Short: "Create an institution, and print a one-time link for its first administrator",
		Args:  cobra.ExactArgs(1),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			return printLink(
				cmd,
				settings,
				ids.New(),
				func(ctx context.Context, grantor access.Grantor) (access.Link, error) {
					if err := tenants.Create(ctx, grantor.Editor, args[0], timeZone); err != nil {
						return access.Link{}, err
					}
					role, err := access.CreateAdministratorRole(ctx, grantor.Editor)
					if err != nil {
						return access.Link{}, err
					}
					return grantor.Invite(ctx, email, access.MemberInput{Name: name, RoleID: role.ID})
				},
			)
		}),
	}
	cmd.Flags().StringVar(&email, "admin-email", "", "the administrator's e-mail address")
	cmd.Flags().
		StringVar(&name, "admin-name", "Administrator", "the administrator's name, as history and the access log show it")
	cmd.Flags().StringVar(&timeZone, "time-zone", tenants.DefaultTimeZone, "an IANA time zone")
	cobra.CheckErr(cmd.MarkFlagRequired("admin-email"))
	return cmd
}

func linkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "link TENANT_ID ADDRESS",
		Short: "Print a one-time link with which a member, such as a locked-out administrator, sets their password",
		Args:  cobra.ExactArgs(2),
		RunE: withSettings(func(cmd *cobra.Command, args []string, settings app.Settings) error {
			tenant, err := tenantID(args[0])
			if err != nil {
				return err
			}
			return printLink(
				cmd,
				settings,
				tenant,
				func(ctx context.Context, grantor access.Grantor) (access.Link, error) {
					return grantor.IssueLinkTo(ctx, args[1])
				},
			)
		}),
	}
}

func printLink(
	cmd *cobra.Command,
	settings app.Settings,
	tenant uuid.UUID,
	issue func(context.Context, access.Grantor) (access.Link, error),
) error {
	var link access.Link
	err := admin.Configure(cmd.Context(), settings, func(store versioned.Store) error {
		return store.Edit(cmd.Context(), versioned.System(tenant), func(editor versioned.Editor) error {
			grantor, err := access.NewGrantor(cmd.Context(), editor)
			if err == nil {
				link, err = issue(cmd.Context(), grantor)
			}
			return err
		})
	})
	if err == nil {
		cmd.Printf("Tenant  %s\nFor     %s\nLink    %s%s\nIt works once, until %s.\n",
			tenant, link.Member.Email, settings.PanelAddress(), link.Path(), link.ExpiresAt.Format(time.RFC1123))
	}
	return err
}

func listTenantsCommand() *cobra.Command {
	return forEachTenant(
		"list",
		"List the institutions",
		func(_ context.Context, _ versioned.Store, tenant tenants.Tenant) (string, error) {
			return tenant.Name, nil
		},
	)
}

func republishCommand() *cobra.Command {
	const short = "Announce all current configuration again, to refill the services' copies"
	return forEachTenant(
		"republish",
		short,
		func(ctx context.Context, store versioned.Store, tenant tenants.Tenant) (string, error) {
			count, err := store.Republish(ctx, tenant.ID)
			return fmt.Sprint(count, " facts"), err
		},
	)
}

// forEachTenant returns a command that prints a line for each tenant.
func forEachTenant(
	use, short string,
	line func(context.Context, versioned.Store, tenants.Tenant) (string, error),
) *cobra.Command {
	return &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.NoArgs,
		RunE: withSettings(func(cmd *cobra.Command, _ []string, settings app.Settings) error {
			return admin.Configure(cmd.Context(), settings, func(store versioned.Store) error {
				all, err := tenants.All(cmd.Context(), store.DB)
				if err != nil {
					return err
				}
				for _, tenant := range all {
					text, err := line(cmd.Context(), store, tenant)
					if err != nil {
						return err
					}
					cmd.Printf("%s  %s\n", tenant.ID, text)
				}
				return nil
			})
		}),
	}
}
