package senders

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/platform/pii"
	"cortex/internal/platform/words"
	"cortex/internal/tracking/formfields"
	"cortex/internal/tracking/scrub"
)

// These names, squeezed, are never a question put to a visitor, whoever sends them.
var (
	pageURLNames  = words.NewSet(`pageurl urldapagina urldelapagina conversionurl formurl sourceurl currenturl landingpageurl`)
	formNameNames = words.NewSet(`formname formtitle nomedoformulario contactformtitle`)
	sentAtNames   = words.NewSet(`submittedat timestamp datadaconversao`)
	bookkeeping   = words.NewSet(`formid iddoformulario pageid iddapagina postid queriedid submissionid createdat
		pagetitle titulodapagina referertitle referrerurl httpreferer referralsource
		useragent agentedeusuario agentedousuario agentedeutilizador agentedoutilizador
		ip ipaddress remoteip ipremoto userip clientip ipdousuario paisdousuario regiaodousuario cidadedousuario
		poweredby desenvolvidopor distribuidopor fornecidopor`)
	// machinery guards a form against abuse, or is WordPress's own.
	machinery = regexp.MustCompile(`(?i)captcha|turnstile|honeypot|csrf|xsrf|nonce$|^authenticity_token$|` +
		`^_(?:wp|post_|site_|user_|ak_|token$|date$|time$|serial_number$|invalid_fields$)`)
)

// add takes a field as an answer, unless it is one of a sender's usual additions.
func (s *Submission) add(field formfields.Field) {
	value := firstValue(field)
	if value == "" || machinery.MatchString(field.Name) {
		return
	}
	whole, name := squeeze(field.Name), squeeze(leaf(field.Name))
	if pageURLNames[whole] || formNameNames[whole] || bookkeeping[whole] {
		name = whole // "page[url]", as against "context[page_url]"
	}
	switch param := cmp.Or(campaignParam(field.Name), campaignParam(leaf(field.Name)), campaignParam(field.Alias)); {
	case strings.HasSuffix(name, "cortexref") || squeeze(field.Alias) == "cortexref":
		s.Ref = cmp.Or(s.Ref, value)
	case param != "":
		s.addParam(param, value)
	case pageURLNames[name] || pageURLNames[squeeze(field.Alias)]:
		s.PageURL = cmp.Or(s.PageURL, value)
	case formNameNames[name]:
		s.FormName = cmp.Or(s.FormName, value)
	case sentAtNames[name]:
		s.OccurredAt = cmp.Or(s.OccurredAt, Instant(value))
	case bookkeeping[name]:
	default:
		s.Fields = append(s.Fields, field)
	}
}

// inputKinds and unread are the types of input that matter, as each sender spells them.
var (
	inputKinds = map[string]pii.Kind{"email": pii.Email, "tel": pii.Phone, "phone": pii.Phone, "phonenumber": pii.Phone}
	unread     = words.NewSet(`password payment upload file fileupload formfileuploadinput recaptcha recaptchav3 honeypot html step`)
)

// addTyped is add for a field whose type of input the sender declares.
func (s *Submission) addTyped(field formfields.Field, inputType string) {
	if inputType = squeeze(inputType); !unread[inputType] {
		field.Kind = inputKinds[inputType]
		s.add(field)
	}
}

func (s *Submission) addParam(name, value string) {
	if s.Params == nil {
		s.Params = url.Values{}
	}
	if !s.Params.Has(name) {
		s.Params.Set(name, value)
	}
}

// campaignParam is the UTM or click id that a field is named for, or "".
func campaignParam(name string) string {
	if scrub.IsClickID(name) {
		return strings.ToLower(name)
	}
	if key := words.Key(name); strings.HasPrefix(key, "utm_") || scrub.IsClickID(key) {
		return key
	}
	return ""
}

func firstValue(field formfields.Field) string {
	for _, value := range field.Values {
		if value = strings.TrimSpace(value); value != "" {
			return value
		}
	}
	return ""
}

// find returns the place of the first answer under one of these squeezed names, or -1.
func (s *Submission) find(names ...string) int {
	return slices.IndexFunc(s.Fields, func(field formfields.Field) bool { return slices.Contains(names, squeeze(field.Name)) })
}

// drop removes the answers at these places, of which -1 is none.
func (s *Submission) drop(places ...int) {
	for _, i := range slices.Backward(slices.Sorted(slices.Values(places))) {
		if i >= 0 {
			s.Fields = slices.Delete(s.Fields, i, i+1)
		}
	}
}
