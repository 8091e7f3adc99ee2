package bitrix24

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"cortex/internal/connectors/connector"
	"cortex/internal/platform/lists"
	"cortex/internal/platform/words"
	"cortex/internal/shared/identifier"
	"cortex/internal/shared/pii"
)

const (
	// ownValueType marks the phones and e-mails that Cortex has written.
	ownValueType = "OTHER"
	// One of these labels begins a source description that Cortex has written.
	guardianLabel = "Responsável: "
	whatsAppLabel = identifier.WhatsAppLabel
)

// personChanges returns the fields that bring a contact or a lead up to date. For a new one, stored is the zero item.
// It fills in what is blank and replaces what is outdated or corrected, and leaves the rest as staff typed it.
func personChanges(stored item, person connector.PersonData, guardian connector.Guardian, corrected []pii.Kind) object {
	fields := object{}

	storedName := stored.fullName()
	name := person.Name.Expose()
	// Another of the person's names stays, since it may be that of somebody who was merged in by mistake.
	isReplacedName := person.IsSocialName && isOutdatedName(storedName, person)
	isWrongName := includesAny(corrected, pii.Name, pii.SocialName) || isReplacedName
	if storedName != name && (storedName == "" || isWrongName) {
		fields["name"], fields["lastName"], _ = strings.Cut(name, " ")
		fields["secondName"] = ""
	}

	storedDate := words.Truncate(stored.text("birthdate"), len(time.DateOnly))
	date := person.BirthDate.Expose()
	if storedDate != date && (storedDate == "" || includesAny(corrected, pii.BirthDate)) {
		fields["birthdate"] = date
	}

	storedLine := stored.text("sourceDescription")
	line := strings.TrimSpace(whatsAppLine(person) + "\n" + guardianLine(guardian))
	isOwnLine := strings.HasPrefix(storedLine, guardianLabel) || strings.HasPrefix(storedLine, whatsAppLabel)
	if storedLine != line && (storedLine == "" || isOwnLine) {
		fields["sourceDescription"] = line
	}

	if changes := multifieldChanges(stored, person, guardian, corrected); len(changes) > 0 {
		fields["fm"] = changes
	}
	return fields
}

func includesAny(kinds []pii.Kind, wanted ...pii.Kind) bool {
	return slices.ContainsFunc(kinds, func(kind pii.Kind) bool { return slices.Contains(wanted, kind) })
}

// whatsAppLine says how to reach somebody who hides their phone.
func whatsAppLine(person connector.PersonData) string {
	if person.WhatsAppID == "" || len(person.Phones) > 0 {
		return ""
	}
	return whatsAppLabel + plain(strings.TrimSpace(person.WhatsAppUsername.Expose()+" "+person.WhatsAppID.Expose()))
}

func guardianLine(guardian connector.Guardian) string {
	values := expose(slices.Concat(guardian.Names, guardian.Phones, guardian.Emails))
	if len(values) == 0 {
		return ""
	}
	return guardianLabel + plain(strings.Join(values, ", "))
}

// multifieldChanges adds the phones and e-mails that are missing, and deletes the outdated ones. A correction of one
// also deletes any that Cortex wrote and the person no longer has.
// A guardian's are added for somebody who has none of their own.
func multifieldChanges(
	stored item,
	person connector.PersonData,
	guardian connector.Guardian,
	corrected []pii.Kind,
) object {
	phones, emails := person.Phones, person.Emails
	if len(phones)+len(emails) == 0 {
		phones, emails = guardian.Phones, guardian.Emails
	}
	current := slices.Concat(person.Phones, person.Emails, guardian.Phones, guardian.Emails)
	isCorrection := includesAny(corrected, pii.Phone, pii.Email, pii.GuardianPhone, pii.GuardianEmail)

	changes := object{}
	var kept []pii.Text
	for _, multifield := range stored.fields.Get("fm").Array() {
		value := multifield.Get("value").String()
		typeID := multifield.Get("typeId").String()
		isOwn := multifield.Get("valueType").String() == ownValueType && (typeID == "PHONE" || typeID == "EMAIL")
		if !containsValue(current, value) && (containsValue(person.Outdated, value) || (isCorrection && isOwn)) {
			changes[multifield.Get("id").String()] = object{"typeId": typeID, "value": ""}
			continue
		}
		kept = append(kept, pii.Text(value))
	}

	add := func(typeID string, values []pii.Text) {
		for _, value := range expose(values) {
			if !containsValue(kept, value) {
				key := "n" + strconv.Itoa(len(changes))
				changes[key] = object{"typeId": typeID, "valueType": ownValueType, "value": value}
			}
		}
	}
	add("PHONE", phones)
	add("EMAIL", emails)
	return changes
}

func containsValue(values []pii.Text, wanted string) bool {
	return slices.ContainsFunc(
		values,
		func(value pii.Text) bool { return canonical(value.Expose()) == canonical(wanted) },
	)
}

// maxNationalDigits is the length of a Brazilian mobile number with its area code.
const maxNationalDigits = 11

// canonical ignores letter case, and how a Brazilian phone is written.
func canonical(value string) string {
	if strings.Trim(value, "+0123456789()-. ") != "" {
		return strings.ToLower(strings.TrimSpace(value))
	}
	digits := words.Digits(value)
	if len(digits) > maxNationalDigits {
		return strings.TrimPrefix(digits, "55")
	}
	return digits
}

func expose(values []pii.Text) []string { return lists.Map(values, pii.Text.Expose) }

// plain keeps somebody's text from being read as BBCode or HTML, or as another line.
var plain = strings.NewReplacer("[", "(", "]", ")", "<", "‹", ">", "›", "\r", " ", "\n", " ").Replace
