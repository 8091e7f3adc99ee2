package e2e

import (
	"fmt"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"cortex/internal/devstack/teststack"
	"cortex/internal/facts"
	"cortex/internal/platform/ids"
	"cortex/internal/shared/pii"
	"cortex/internal/shared/sealing"
)

// Command sends a mutation, such as `mergePeople(a: "…", b: "…", reason: "…")`, as
// the administrator. It waits for identity's answer, and returns the rule that refused it, or "".
func (t *Tenant) Command(format string, args ...any) (rule string) {
	t.t.Helper()
	sent := t.Admin.Query(`mutation { command: ` + fmt.Sprintf(format, args...) + ` { id status } }`)
	require.Equal(t.t, "PENDING", sent.Get("command.status").String())

	var command Response
	teststack.Await(t.t, "identity's answer", func() bool {
		command = t.Admin.Query(
			`query($id: ID!) { command(id: $id) { status rule refusal } }`,
			"id",
			sent.Get("command.id").String(),
		)
		return command.Get("command.status").String() != "PENDING"
	})
	require.Equal(t.t,
		command.Get("command.status").String() == "REFUSED",
		command.Get("command.refusal").String() != "",
		command.Body,
	)
	return command.Get("command.rule").String()
}

// Candidates returns the merge queue, newest first.
func (t *Tenant) Candidates(status string) []gjson.Result {
	t.t.Helper()
	return t.Admin.Query(`query($status: CandidateStatus) { mergeCandidates(status: $status, first: 200) { nodes {
		id a { id } b { id } signal on confidence weightsVersion vetoes { kind a b } ruling { actorName reason }
	} } }`, "status", status).Get("mergeCandidates.nodes").Array()
}

// Verified sends what a connector would: a contact from a channel, with its signed word on how it was verified.
func (c *Cortex) Verified(mode sealing.Mode, fields Form) Submission {
	c.t.Helper()
	contact := facts.Contact{SubmissionID: ids.New(), Channel: facts.Checkout}
	if mode == sealing.VerifiedPossession {
		contact.Channel, contact.KeyHash = facts.WhatsApp, fmt.Append(nil, "sender ", fields["phone"], fields["email"])
	}
	sealer, err := c.Settings.KeysDir.Sealer()
	require.NoError(c.t, err)
	attester, err := c.Settings.KeysDir.Attester()
	require.NoError(c.t, err)
	contact.Sealed, err = sealing.SealVerified(sealer, attester, c.ID, contact.SubmissionID, mode, Personal(fields))
	require.NoError(c.t, err)
	c.Publish(facts.ContactsExchange, c.Tenant, facts.ContactReceived.With(contact))
	return c.Processed(contact.SubmissionID.String())
}

// Personal turns a form whose fields are named for their kinds into personal data.
func Personal(form Form) (fields []pii.Field) {
	for _, kind := range pii.Kinds {
		if value, ok := form[string(kind)].(string); ok {
			fields = append(fields, pii.Field{Kind: kind, Value: pii.Text(value)})
		}
	}
	return fields
}
