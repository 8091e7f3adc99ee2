package upgrade

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// recordAnswers asks the graph about all that the idle tenant has. The queries leave out
// what a later release may rightly answer otherwise, such as the list of permissions.
func recordAnswers(c *client) []answer {
	period := recentDays()
	const counts = `{ visits formViews submissions people enrolments }`

	queries := [][2]string{
		// The later queries add to the access log, so this one stops at the present.
		{"the access log", fmt.Sprintf(`{ accessLog(purpose: BILLING, personId: %q, to: %q) {
			nodes { at actorName operation purpose fields personCount }
		} }`, c.id("Ana"), time.Now().UTC().Format(time.RFC3339Nano))},
		{"people", `{ applicants { nodes {
			id displayName status consentState adsConsentState externalRefs { system externalId }
			merges { id at signal absorbedId submissionId ruling { actorName reason } }
		} } }`},
		{"submissions", `{ submissions { nodes {
			id submittedAt processed url sourceRef person { id } lead { id birthSource }
			match { joined signal confidence } fields { key value } campaign { source medium name }
			consent { analytics ads } crmStage crmLane { name state }
		} } }`},
		{"browsers", `{ leads { nodes { id birthSource sharingState firstSeenAt lastSeenAt person { id } } } }`},
		{"a journey", fmt.Sprintf(`{ person(id: %q) {
			sessions { nodes { id startedAt campaign { name } } } events { nodes { type occurredAt url } }
		} }`, c.id("Ana"))},
		{"personal data", fmt.Sprintf(`{ revealPerson(ref: %q, purpose: SUPPORT) {
			name birthDate contacts { kind value } documents { kind value valid }
		} }`, c.id("Ana"))},
		{"a search by name", `{ findPeople(term: "Helena Martins") { id } }`},
		{"a filter", `{ submissions(filter: {field: {key: "curso", value: "Medicina"}}) { nodes { id } } }`},
		{"the review queue", `{ mergeCandidates { nodes { id a { id } b { id } signal confidence } } }`},
		{"placeholders", `{ matchingWeights { version placeholders ruling { reason } } }`},
		{"erasures", `{ erasures { nodes {
			id personId cause actorName completedAt waitingFor lines { service place rows }
		} } }`},
		{"imports", `{ imports { nodes { id fileName status total accepted repeated skipped } } }`},
		{"connectors", `{
			connectors { id kind name enabled settings { key value } }
			pipelines { name externalId lanes { name externalId state } }
			deliveries { nodes { id connectorId submissionId kind status } }
		}`},
		{"capture", `{ properties { id name origins keys { kind value } } catalogEntries { catalog key label } }`},
		{"access", `{
			viewer { name tenant { name timeZone } }
			members { userId email name invited unit { name } role { name administrator } }
			serviceAccounts { id name role { name permissions } }
		}`},
		{"prices", fmt.Sprintf(`{
			products {
				name externalIds { system code } lots { name price firstDay lastDay history { version authorName } }
			}
			discounts { name percent stacks }
			quote(productId: %q, discountIds: [%q]) { total lines { name amount } }
		}`, c.id("product"), c.id("discount"))},
		{"approvals", `{
			approvers { userId name limit { maxPercent maxAmount nextUserId } }
			approvals { nodes { id status percent price lastDay steps { action actorName note } } }
		}`},
		{"other rules", `{
			uploadContexts { key policies { contentType maxBytes enabled } }
			prompts { ai kind drafts { text status } }
			retention { days }
		}`},
		{"form health", fmt.Sprintf(`{ formHealth(%s) { forms { name seen started sent } } }`, period)},
	}
	for _, by := range []string{`DAY`, `CAMPAIGN`, `CAMPAIGN, touch: FIRST`, `FIELD, fieldKey: "curso"`} {
		queries = append(queries, [2]string{"the funnel by " + by, fmt.Sprintf(`{ funnel(%s, by: %s) {
			total %[3]s rows { day source medium campaign value counts %[3]s }
		} }`, period, by, counts)})
	}

	answers := make([]answer, len(queries))
	for i, named := range queries {
		query := strings.Join(strings.Fields(named[1]), " ")
		answers[i] = answer{Name: named[0], Query: query, Data: json.RawMessage(c.admin.Query(query).Raw)}
	}
	return answers
}
