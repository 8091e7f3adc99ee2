package formfields

import (
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// collector builds the result within the limits.
type collector struct{ Sorted }

// add puts an entry's values where it was placed, or records why they are refused.
func (c *collector) add(e *entry) {
	if e.param != "" && len(e.values) > 0 {
		c.addParam(e.param, e.values[0])
	}
	switch {
	case e.consent != "":
		answer := e.answer()
		c.Consent = c.Consent.With(e.consent, answer)
		if answer == "" && len(e.values) > 0 {
			c.refuse(e, UnclearConsent)
		}
	case len(e.values) == 0 && !e.withheld:
		// An empty field has nothing to keep or to refuse.
	case e.kind != "":
		c.addPersonalValues(e)
	case e.key != "":
		code := c.addBusiness(e.key, e.named)
		c.refuse(e, code)
	default:
		c.refuse(e, e.refusal)
	}
}

func (c *collector) addParam(name, value string) {
	if c.Params == nil {
		c.Params = url.Values{}
	}
	if !c.Params.Has(name) {
		c.Params.Set(name, value)
	}
}

// addPersonalValues adds each value of an entry, and records each kind of refusal once.
func (c *collector) addPersonalValues(e *entry) {
	var codes []string
	for _, value := range e.values {
		code := c.addPersonal(e.kind, value)
		if !slices.Contains(codes, code) {
			codes = append(codes, code)
			c.refuse(e, code)
		}
	}
}

// addPersonal returns the code of a refusal, or "" if the value is kept.
func (c *collector) addPersonal(kind pii.Kind, value string) string {
	if tooLong(value) {
		return TooLong
	}
	held := 0
	for _, field := range c.Personal {
		if field.Kind != kind {
			continue
		}
		if strings.EqualFold(field.Value.Expose(), value) {
			return ""
		}
		held++
	}
	if held == MaxValuesPerKind {
		return TooManyFields
	}
	c.Personal = append(c.Personal, pii.Field{Kind: kind, Value: pii.Text(value)})
	return ""
}

// addBusiness returns the code of a refusal, or "" if the values are kept.
func (c *collector) addBusiness(key string, values []string) string {
	label := strings.Join(values, ", ")
	earlier, held := c.Business[key]
	if held && earlier != label {
		label = earlier + ", " + label
	}
	if tooLong(label) {
		return TooLong
	}
	if _, found := pii.Redact(label); found > 0 {
		return PersonalData
	}
	if !held && len(c.Business) == MaxBusinessFields {
		return TooManyFields
	}
	if c.Business == nil {
		c.Business = map[string]string{}
	}
	c.Business[key] = label
	return ""
}

// refuse records a refusal, unless the code is "". Past [MaxRefusals], one last refusal stands for all the others.
func (c *collector) refuse(e *entry, code string) {
	if code == "" || len(c.Refused) > MaxRefusals {
		return
	}
	// A broken sender can put a value where the name belongs. The name is cut
	// generously first, so that the cut leaves no piece of that value behind.
	name, _ := pii.Redact(words.Truncate(e.name, MaxNameLength+MaxValueLength))
	refusal := Refusal{Field: words.Truncate(name, MaxNameLength), Code: code, Key: e.wantedKey()}
	if slices.Contains(c.Refused, refusal) {
		return
	}
	if len(c.Refused) == MaxRefusals {
		refusal = Refusal{Code: TooManyFields}
	}
	c.Refused = append(c.Refused, refusal)
}

func tooLong(value string) bool { return utf8.RuneCountInString(value) > MaxValueLength }
