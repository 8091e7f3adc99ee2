package metaleads

import (
	"context"

	"cortex/internal/connectors/connector"
	"cortex/internal/connectors/inbound"
	"cortex/internal/connectors/vendors/metagraph"
	"cortex/internal/connectors/vendors/metahook"
	"cortex/internal/platform/fault"
)

// sampleLeadID is in the test that an app's dashboard sends. No such lead can be read.
const sampleLeadID = "444444444444"

// receive reads notices, which hold only ids. An app has one address for all the Pages that it is installed on.
func receive(_ context.Context, account connector.Account, request inbound.Request) ([]inbound.Notice, error) {
	changes, err := metahook.Changes(account, request, "page", "leadgen")
	if err != nil {
		return nil, err
	}
	var notices []inbound.Notice
	for _, change := range changes {
		notice := inbound.Notice{Kind: inbound.AdLeadNamed}
		notice.Lead.ID = inbound.Text(change.Get("leadgen_id"))
		switch {
		case notice.Lead.ID == sampleLeadID:
			notice.Kind = inbound.AdLead
			notice.Lead.IsTest = true
		case inbound.Text(change.Get("page_id")) != account.Settings[keyPageID]:
			notice.Kind = inbound.AdLeadElsewhere
		case !metagraph.ID.MatchString(notice.Lead.ID):
			return nil, fault.BadInput.Errorf("leadgen_id is not a number")
		}
		notices = append(notices, notice)
	}
	return notices, nil
}
