package labelled

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"cortex/internal/shared/pii"
)

// The columns of FEBRL's that a form could hold. The others are a postal address.
const (
	febrlRecord    = "recid"
	febrlGivenName = "givenname"
	febrlSurname   = "surname"
	febrlBirthDate = "dateofbirth"
	febrlNumber    = "socsecid"
)

var (
	febrlID   = regexp.MustCompile(`(?i)^rec-(\d+)-`)
	febrlDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)
)

func isFEBRL(header []string) bool {
	needed := []string{febrlRecord, febrlGivenName, febrlSurname, febrlBirthDate, febrlNumber}
	return !slices.ContainsFunc(needed, func(name string) bool { return !slices.Contains(header, name) })
}

// febrl is the CPF that stands for each social security number of one file. A
// mistyped number thus becomes another valid CPF, which no check digit gives away.
type febrl map[string]string

func (cpfs febrl) form(values row) (Form, error) {
	id, born, number := febrlID.FindStringSubmatch(values[febrlRecord]), values[febrlBirthDate], values[febrlNumber]
	switch {
	case id == nil:
		return Form{}, errors.New("its rec_id is not like rec-12-org or rec-12-dup-0")
	case born != "" && !febrlDate.MatchString(born):
		return Form{}, errors.New("its date_of_birth is not YYYYMMDD")
	case number != "" && cpfs[number] == "":
		cpfs[number] = nthCPF(len(cpfs))
	}
	return Form{Label: id[1], Fields: map[pii.Kind]string{
		pii.Name:      strings.TrimSpace(values[febrlGivenName] + " " + values[febrlSurname]),
		pii.BirthDate: febrlDate.ReplaceAllString(born, "$1-$2-$3"), // a day that does not exist stays as it is
		pii.CPF:       cpfs[number],
	}}, nil
}
