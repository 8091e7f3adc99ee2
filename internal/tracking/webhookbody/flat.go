package webhookbody

import (
	"regexp"
	"strings"

	"cortex/internal/shared/formfields"
)

// dropFlatAdditions drops what builders add to a flat body under names that a form may use too.
func (s *Submission) dropFlatAdditions(all []formfields.Field) {
	sent := map[string]bool{}
	for _, field := range all {
		sent[compactName(field.Title())] = true
	}
	if sent["formid"] {
		s.dropElementorStamp()
	}
	if sent["iddoformulario"] || sent["ipdousuario"] { // GreatPages
		s.drop(s.find("dispositivo"), s.find("politicasdeprivacidade"))
	}
	if i := s.find("url"); i >= 0 && s.PageURL == "" && strings.HasPrefix(firstValue(s.Fields[i]), "http") {
		s.PageURL = firstValue(s.Fields[i])
		s.drop(i)
	}
}

var (
	spelledDate = regexp.MustCompile(`^(?:\d{1,2} (?:de )?\pL{3,},?(?: de)?|\pL{3,} \d{1,2},) \d{4}$`)
	numericDate = regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}$`)
	clockTime   = regexp.MustCompile(`(?i)^\d{1,2}[:h]\d{2}(?::\d{2})?(?: ?[ap]m)?$`)
)

// dropElementorStamp drops the date and time that Elementor adds under labels
// that a form may use too ("Data", "Horário"). Its own come after every answer,
// in the site's format, which by default spells the month as no date input does.
func (s *Submission) dropElementorStamp() {
	date := s.find("date", "data", "fecha")
	clock := s.find("time", "hora", "horario", "tempo")
	matches := func(position int, shape *regexp.Regexp) bool {
		return position >= 0 && shape.MatchString(firstValue(s.Fields[position]))
	}
	if !matches(clock, clockTime) {
		clock = -1
	}
	clockIsLast := clock >= 0 && clock == len(s.Fields)-1
	endsWithBoth := clockIsLast && date == clock-1 && matches(date, numericDate)

	switch {
	case matches(date, spelledDate) || endsWithBoth:
		s.drop(date, clock)
	case clockIsLast:
		s.drop(clock)
	}
}
