package formfields

import (
	"cmp"
	"regexp"
)

var (
	// securityInput matches the inputs that guard a form against abuse, and WordPress's own.
	securityInput = regexp.MustCompile(`(?i)captcha|turnstile|honeypot|csrf|xsrf|nonce$|^authenticity_token$|` +
		`^_(?:wp|post_|site_|user_|ak_|token$|date$|time$|serial_number$|invalid_fields$)`)

	// builderInput matches the hidden inputs by which a builder knows its own form and page.
	builderInput = regexp.MustCompile(`(?i)^_|^(?:gform|gwf|mauticform|wpforms)[_\[](?:[a-z_]+\d*]?)$|token|` +
		`^(?:id|action|(?:form|post|page|queried|item|render|current|referr?er)[_-]?(?:id|key|title|type|url)|` +
		`url_referr?er|(?:is_submit|state)_\d+|conversion_identifier)$|^(?:frm|hs|et_pb_contactform)_|^save_draft$`)

	// submitButton matches the name of a button that only sends its form.
	submitButton = regexp.MustCompile(`(?i)submit|send|envi[ao]|commit|action|acao|button|botao|btn|^op$`)
)

// isPlumbing reports whether the entry serves the form's own program, and so is left out without a refusal.
// It goes by the id, since a label is for a visitor.
func (e *entry) isPlumbing() bool {
	id := cmp.Or(e.id, e.name)
	if e.input == "submit" {
		return submitButton.MatchString(id)
	}
	identifiesForm := e.hidden && !e.label.Personal && builderInput.MatchString(id)
	return e.envelope || identifiesForm || securityInput.MatchString(id)
}
