package webhookbody

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// rdOwn are the members that RD Station keeps for itself, in an event, a contact
// or a conversion. "user" and "funnel" hold the e-mail of the account's owner.
var rdOwn = words.NewSet(`
	id uuid user funnel tags legal_bases links public_url created_at updated_at opportunity
	lead_stage lifecycle_stage contact_owner_email fit fit_score interest number_conversions
	first_conversion last_conversion last_marked_opportunity_date available_for_mailing contact custom_fields
	entity_type event_type event_family event_identifier event_timestamp timestamp
	event_uuid event_batch_uuid event_batch_index
	identificador conversion_identifier conversion_domain conversion_payload __cdp__original_event asset_id device
	traffic_source traffic_medium traffic_campaign traffic_value internal_source c_utmz
	client_id client_tracking_id google_analytics_client_id token_rdstation privacy_data`)

// isRDContact tells RD Station's webhook from another sender's that has a contact.
func isRDContact(body gjson.Result) bool {
	hasMark := hasAny(body, "event_identifier", "event_timestamp", "contact.uuid", "contact.funnel", "contact.cf_*")
	return hasMark && body.Get("contact").IsObject() && !body.Get("user").Exists() // RD Station puts no user there.
}

// isRDLead is [isRDContact] for one of "leads".
func isRDLead(lead gjson.Result) bool {
	return hasAny(lead, "last_conversion", "uuid", "user", "lead_stage", "personal_phone")
}

func hasAny(object gjson.Result, paths ...string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return object.Get(path).Exists() })
}

// readRDContact reads the webhook of RD Station's current API.
func readRDContact(body gjson.Result) Submission {
	contact := body.Get("contact")
	name := text(body.Get("event_identifier"))
	at := text(body.Get("event_timestamp")) // This is when it happened, and "timestamp" is when it was sent.
	s := Submission{FormName: name, OccurredAt: Instant(at)}
	s.identifyAs(body, "rdstation", conversionID(contact, at), text(body.Get("event_type")), name)
	s.addRD(rdFields(contact), flatten("", contact.Get("custom_fields")).fields(), rdFields(body))
	return s
}

// readRDLead reads one of "leads": a whole contact, with its last conversion.
func readRDLead(lead gjson.Result) Submission {
	conversion := lead.Get("last_conversion")
	content := conversion.Get("content")
	at := text(conversion.Get("created_at"))
	s := Submission{FormName: text(content.Get("identificador")), OccurredAt: Instant(at)}
	s.identifyAs(lead, "rdstation", conversionID(lead, at), text(conversion.Get("cumulative_sum")), s.FormName)
	s.addRD(rdFields(content), flatten("", lead.Get("custom_fields")).fields(), rdFields(lead))
	return s
}

// conversionID is empty unless both are known: a contact converts many times.
func conversionID(contact gjson.Result, at string) string {
	id := cmp.Or(text(contact.Get("uuid")), text(contact.Get("id")))
	if id == "" || at == "" {
		return ""
	}
	return id + "\n" + at
}

// rdFields returns an object's members as fields, without those of [rdOwn].
func rdFields(object gjson.Result) []formfields.Field {
	if !object.IsObject() {
		return nil
	}
	var form pairs
	for key, value := range object.ForEach {
		if name := text(key); !rdOwn[name] {
			form = form.with(name, value)
		}
	}
	return form.fields()
}

// addRD takes each field from the first source that has it, because a contact
// also remembers the answers to older forms. Those may be a sibling's who used
// the same e-mail, so the name counts as one field however it is labelled.
func (s *Submission) addRD(sources ...[]formfields.Field) {
	firstSource := map[string]int{}
	for source, fields := range sources {
		for _, field := range unwrapAll(fields) {
			if firstValue(field) == "" {
				continue
			}
			field = renamed(field, strings.TrimPrefix(field.Title(), "cf_"))
			key := compactName(field.Title())
			if known, _ := formfields.Known(field, formfields.Rules{}); known == string(pii.Name) {
				key = known
			}
			if first, seen := firstSource[key]; !seen || first == source {
				firstSource[key] = source
				s.add(field)
			}
		}
	}
}
