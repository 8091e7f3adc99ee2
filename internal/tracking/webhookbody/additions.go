package webhookbody

import (
	"cmp"
	"slices"
	"strings"

	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
)

// These names, as [compactName] spells them, are never a question put to a visitor, whoever sends them.
var (
	pageURLNames = words.NewSet(`
		pageurl urldapagina urldelapagina conversionurl formurl sourceurl currenturl landingpageurl`)
	formNameNames = words.NewSet(`formname formtitle nomedoformulario contactformtitle`)
	sentAtNames   = words.NewSet(`submittedat timestamp datadaconversao`)
	bookkeeping   = words.NewSet(`
		formid iddoformulario pageid iddapagina postid queriedid submissionid createdat timesubmitted datesubmitted
		pagetitle titulodapagina referertitle referrerurl httpreferer referralsource referrer referer
		useragent agentedeusuario agentedousuario agentedeutilizador agentedoutilizador
		ip ipaddress remoteip ipremoto userip clientip ipdousuario paisdousuario regiaodousuario cidadedousuario
		ipopt ipsignup listid emailtype ownerid addtime updatetime createdate lastmodifieddate
		poweredby desenvolvidopor distribuidopor fornecidopor`)
)

// add takes a field as an answer, unless it is one of a sender's usual additions.
func (s *Submission) add(field formfields.Field) {
	value := firstValue(field)
	if value == "" && field.Type != "checkbox" { // An unticked box can be a refusal of consent.
		return
	}
	whole := compactName(field.Title())
	name := compactName(leaf(field.Title()))
	if pageURLNames[whole] || formNameNames[whole] || bookkeeping[whole] {
		name = whole // "page[url]", as against "context[page_url]"
	}
	switch {
	case strings.HasSuffix(name, "cortexref") || compactName(field.Name) == "cortexref":
		s.Ref = cmp.Or(s.Ref, value)
	case pageURLNames[name] || pageURLNames[compactName(field.Name)]:
		s.PageURL = cmp.Or(s.PageURL, value)
	case formNameNames[name]:
		s.FormName = cmp.Or(s.FormName, value)
	case sentAtNames[name]:
		s.OccurredAt = cmp.Or(s.OccurredAt, readTime(value))
	case bookkeeping[name]: // It is dropped.
	default:
		// HubSpot sends dozens of its own properties among a contact's.
		field.Envelope = field.Envelope || strings.HasPrefix(field.Title(), "hs_")
		s.Fields = append(s.Fields, field)
	}
}

// addTyped is add for a field whose type of input the sender declares.
func (s *Submission) addTyped(field formfields.Field, inputType string) {
	if field, isRead := withInputType(field, inputType); isRead {
		s.add(field)
	}
}

// find returns the position of the first answer under one of these compacted names, or -1.
func (s *Submission) find(names ...string) int {
	return slices.IndexFunc(s.Fields, func(field formfields.Field) bool {
		return slices.Contains(names, compactName(field.Title()))
	})
}

// drop removes the answers at these positions, of which -1 is none.
func (s *Submission) drop(positions ...int) {
	slices.Sort(positions)
	for _, i := range slices.Backward(positions) {
		if i >= 0 {
			s.Fields = slices.Delete(s.Fields, i, i+1)
		}
	}
}
