// Package vendors lists the outside systems that Cortex speaks to. Each has a folder here, and a line in [All].
// docs/contributing/new-connector.md shows how to add one.
package vendors

import (
	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/vendors/bitrix24"
	"cortex/internal/connectors/vendors/crm"
	"cortex/internal/connectors/vendors/ga4"
	"cortex/internal/connectors/vendors/googleads"
	"cortex/internal/connectors/vendors/googleleads"
	"cortex/internal/connectors/vendors/hotmart"
	"cortex/internal/connectors/vendors/kiwify"
	"cortex/internal/connectors/vendors/meta"
	"cortex/internal/connectors/vendors/metaleads"
	"cortex/internal/connectors/vendors/metaspend"
	"cortex/internal/connectors/vendors/ticto"
	"cortex/internal/connectors/vendors/tiktok"
	"cortex/internal/connectors/vendors/whatsapp"
)

//go:generate go run ./gen ../../../schema/institutional/connector_kinds.graphqls

// All is in the order in which the panel offers them.
var All = connector.Table{
	metaleads.Vendor,
	googleleads.Vendor,
	whatsapp.Vendor,
	hotmart.Vendor,
	kiwify.Vendor,
	ticto.Vendor,
	bitrix24.Vendor,
	crm.Vendor,
	meta.Vendor,
	metaspend.Vendor,
	googleads.Vendor,
	tiktok.Vendor,
	ga4.Vendor,
}
