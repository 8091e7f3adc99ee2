package leadfile

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"cortex/internal/facts"
	"cortex/internal/platform/words"
	"cortex/internal/shared/formfields"
	"cortex/internal/shared/pii"
)

// Row is one lead, as it was understood.
type Row struct {
	// Number is the one that a spreadsheet shows beside it.
	Number int
	// Person is normalised where it is valid, without duplicates, and in the order of [pii.Kinds].
	Person []pii.Field
	// Fields holds business keys only.
	Fields   map[string]string
	Campaign facts.Campaign
	// ClickIDs are by the name of their parameter, such as gclid.
	ClickIDs map[string]string
	// Consent comes only from columns that an operator has mapped to it.
	Consent formfields.Consent
	// SubmittedAt is in UTC, or zero if the row does not say.
	SubmittedAt time.Time
	// Enrolment is zero in a file of leads.
	Enrolment Enrolment
	Problems  []Problem

	record record
}

// Cells returns the row's values in lower case, and without accents. They are
// the same however the columns are mapped, and whichever encoding was chosen.
func (f *File) Cells(row Row) []string {
	written := f.inDefaultEncoding(row.record)
	cells := make([]string, len(written.cells))
	for i := range cells {
		cells[i] = oneLine(words.Fold(written.cell(i)))
	}
	return cells
}

// inDefaultEncoding returns a record as it reads when no encoding is chosen.
func (f *File) inDefaultEncoding(rec record) record {
	t, isText := f.table.(text)
	if !isText {
		return rec
	}
	rec.cells = slices.Clone(rec.cells)
	for i, cell := range rec.cells {
		rec.cells[i] = t.inDefaultEncoding(cell)
	}
	return rec
}

// AdLead returns the platform's lead that a row of its export is. It is zero for a row of any other file.
func (f *File) AdLead(row Row) AdLead { return f.adLeads.read(row.record) }

// Skipped reports whether the row must not be imported.
func (r Row) Skipped() bool {
	return slices.ContainsFunc(r.Problems, func(p Problem) bool { return p.Skips })
}

// report adds a problem that does not skip the row, unless the row already has it.
func (r *Row) report(column *Column, code string) {
	problem := Problem{Column: column.Name, Code: code}
	if !slices.Contains(r.Problems, problem) {
		r.Problems = append(r.Problems, problem)
	}
}

// entry is a cell that is not empty, with its column.
type entry struct {
	*Column

	value string
}

// readRow turns a record into a row. What is wrong with it goes into [Row.Problems].
func (f *File) readRow(rec record) Row {
	row := Row{Number: rec.number, record: rec}
	if rec.isTestLead() || f.isMarkedAsTest(rec) {
		row.Problems = []Problem{{Code: TestLead, Skips: true}}
		return row
	}
	personal, others := f.readCells(&row, rec)

	wasUnreadable := f.isReleased && laterClock.MatchString(valueOf(others, SubmittedAt))
	if !wasUnreadable {
		row.addTime(others)
	}
	row.addCampaign(others)
	if f.HasEnrolments() {
		f.addEnrolment(&row, others)
	}
	if !f.isReleased {
		personal = withoutTitle(personal)
	}
	identified := row.addPerson(personal, f.isReleased)

	hasExtraCells := len(rec.cells) > len(f.Columns)
	switch {
	case hasExtraCells && len(row.Problems) > 0:
		row.Problems = append(row.Problems, Problem{Code: ShiftedCells, Skips: true})
	case !identified:
		row.Problems = append(row.Problems, Problem{Code: Nobody, Skips: true})
	case hasExtraCells:
		row.Problems = append(row.Problems, Problem{Code: ExtraCells})
	}
	return row
}

// readCells adds consent and business fields to the row, since each of those cells can be read by itself.
// It returns the cells that must be read together: the person's data, and the others, which are time, campaign
// and enrolment.
func (f *File) readCells(row *Row, rec record) (personal, others []entry) {
	for i := range f.Columns {
		column := &f.Columns[i]
		if column.Target == Ignore {
			continue
		}
		e := entry{Column: column, value: rec.cell(i)}
		if e.value == "" {
			continue
		}
		switch {
		case tooLong(e.value):
			row.report(column, TooLong)
		case column.Target.isPersonal():
			f.checkEncoding(row, column, rec.cells[i])
			personal = f.appendPersonal(personal, row, e)
		case column.Target.isConsent():
			row.addConsent(e)
		case column.Target.IsBusinessKey():
			e.value = oneLine(rec.shownCell(i))
			row.addField(e)
		case column.Target == EnrolmentID && words.Digits(rec.shownCell(i)) == rec.shownCell(i):
			e.value = rec.shownCell(i) // with the leading zeros that a workbook's format gives it
			others = append(others, e)
		case column.Target == UTMID && !f.isReleased:
			e.value = idPrefix.ReplaceAllString(oneLine(e.value), "$1")
			others = f.appendDigits(others, row, e)
		default:
			e.value = oneLine(e.value)
			others = append(others, e)
		}
	}
	return personal, others
}

// checkEncoding skips a row with a garbled name while another encoding may mend it, because a stored name is never
// replaced. Once the operator has chosen, or if the text was garbled before it was saved, the name is kept as it is.
func (f *File) checkEncoding(row *Row, column *Column, written string) {
	if column.Target.isAnyName() && isGarbled(written) {
		isAssumed := f.Encoding == Windows1252 && f.options.Encoding == ""
		row.Problems = append(row.Problems, Problem{Column: column.Name, Code: WrongEncoding, Skips: isAssumed})
	}
}

// anonymous is what Microsoft Forms writes for the e-mail of somebody who did not sign in.
var anonymous = words.NewSet(`anonymous anonimo anonima`)

// appendPersonal appends a personal value, after undoing what a spreadsheet did to it.
// It leaves out an answer which says that there is no value.
func (f *File) appendPersonal(entries []entry, row *Row, e entry) []entry {
	switch {
	case e.Target.is(pii.BirthDate):
		e.value = e.calendar.birthDate(e.value)
		return append(entries, e)
	case e.Target.is(pii.SocialName) && !formfields.LooksLikeName(e.value):
		return entries // as in "Não tenho"
	case e.Target.is(pii.Email) && anonymous[words.Fold(e.value)] && !f.isReleased:
		return entries
	default:
		return f.appendDigits(entries, row, e)
	}
}

// appendDigits appends a value that a spreadsheet may have taken for a number, or reports that digits were lost.
func (f *File) appendDigits(entries []entry, row *Row, e entry) []entry {
	digits, isWhole := digitsOf(e.value, f.inWorkbook())
	if !isWhole {
		row.report(e.Column, LostDigits)
		return entries
	}
	e.value = digits
	return append(entries, e)
}

func (r *Row) addConsent(e entry) {
	answer := formfields.ReadAnswer(e.value)
	if answer == "" {
		r.report(e.Column, UnclearConsent)
	}
	r.Consent = r.Consent.With(formfields.Target(e.Target), answer)
}

func (r *Row) addTime(entries []entry) {
	for _, e := range entries {
		if e.Target != SubmittedAt {
			continue
		}
		written := e.calendar.atTime(e.value, valueOf(entries, SubmittedTime))
		at, valid := e.calendar.parseTime(written)
		r.SubmittedAt = at
		if !valid {
			r.report(e.Column, InvalidTime)
		}
	}
}

// addCampaign adds the UTMs and click ids. If they give no source or campaign name,
// it falls back on a marketing tool's description of the traffic.
func (r *Row) addCampaign(entries []entry) {
	var traffic []entry
	for _, e := range entries {
		switch {
		case e.Target.isTraffic():
			traffic = append(traffic, e)
		case e.Target.isCampaign():
			r.addCampaignParam(e)
		}
	}
	if len(traffic) > 0 && r.Campaign.Source == "" && r.Campaign.Name == "" {
		r.addTraffic(traffic)
	}
}

// addCampaignParam adds a UTM or a click id.
func (r *Row) addCampaignParam(e entry) {
	if !r.checkStorable(e) {
		return
	}
	if e.Target.isUTM() {
		*e.Target.fieldOf(&r.Campaign) = e.value
		return
	}
	r.ClickIDs = with(r.ClickIDs, strings.ToLower(string(e.Target)), e.value)
}

// addTraffic fills the UTMs that are still empty from the traffic columns.
func (r *Row) addTraffic(entries []entry) {
	described := readTraffic(
		valueOf(entries, Traffic), valueOf(entries, TrafficDetail1), valueOf(entries, TrafficDetail2))
	for _, target := range utmTargets {
		field := target.fieldOf(&r.Campaign)
		if *field != "" {
			continue
		}
		e := derivedEntry(entries[0], target, *target.fieldOf(&described))
		if r.checkStorable(e) {
			*field = e.value
		}
	}
}

// derivedEntry returns a value that was made from other cells. Its problems are reported under the source's column.
func derivedEntry(source entry, target Target, value string) entry {
	return entry{Column: &Column{Name: source.Name, Target: target}, value: value}
}

// addField joins the columns that share a business key.
func (r *Row) addField(e entry) {
	key := string(e.Target)
	if earlier := r.Fields[key]; earlier != "" && earlier != e.value {
		e.value = earlier + ", " + e.value
	}
	if e.value == "" {
		return
	}
	if r.checkStorable(e) {
		r.Fields = with(r.Fields, key, e.value)
	}
}

// checkStorable returns whether a value can be stored unencrypted. If it cannot, the row gets a problem.
func (r *Row) checkStorable(e entry) bool {
	redact := pii.Redact
	if e.Target == UTMID || e.Target.isClickID() {
		// The digits of an id may look like a phone by chance.
		redact = pii.RedactEmails
	}
	if _, found := redact(e.value); found > 0 {
		r.report(e.Column, PersonalData)
		return false
	}
	if tooLong(e.value) {
		r.report(e.Column, TooLong)
		return false
	}
	return true
}

// with sets a key in a map that may be nil.
func with(values map[string]string, key, value string) map[string]string {
	if values == nil {
		values = map[string]string{}
	}
	values[key] = value
	return values
}

func tooLong(value string) bool { return utf8.RuneCountInString(value) > MaxValueLength }
