package leadfile

import (
	"regexp"
	"slices"

	"cortex/internal/platform/words"
)

// The heading of a submission's time is made wholly of these words.
var (
	timeWords = words.NewSet(`data dt date hora horario time datahora datetime timestamp carimbo em at on`)
	// eventWords say that the lead came in then.
	eventWords = words.NewSet(`criado criada criacao cadastro cadastrado inscricao inscrito envio enviado conversao
		entrada registro recebido recebimento resposta conclusao submissao captura preenchimento adicionado
		create created creation submit submitted submission conversion entry registration registered received
		response completion completed added optin signup subscribed`)
	// purchaseWords name when a ticket was bought, which is when its holder came in unless the file says otherwise.
	purchaseWords = words.NewSet(`compra pedido order purchase`)
	// secondBestWords name a time that will do if the file has no better one.
	secondBestWords = words.NewSet(`ultima ultimo last latest recent recente inicio start confirm`)
	neutralWords    = words.NewSet(`de da do e of the and lead contato contact pessoa person form formulario
		negocio deal primeira primeiro first utc gmt`)

	clockTime = regexp.MustCompile(`(?i)^\d\d?[:h](?:\d\d(?::\d\d)?)? *(?:[ap]m)?$|^0[.,]\d+$`)
	// writtenDate is not a number, which may be anything under a heading such as "Inscrição".
	writtenDate = regexp.MustCompile(`^\d+[-/.]\d+[-/.]\d+`)
)

// The ranks of a heading, from one that names no submission's time to the best.
const (
	noTime = iota
	secondBestTime
	bareTime
	eventTime
)

// rankTimeHeading says how well a heading names the time of a submission. It also reports whether the heading has a
// word for a date or a time, as "Criado em" does and "Criado" does not.
func rankTimeHeading(heading string) (rank int, saysTime bool) {
	var hasEvent, isPurchase, isSecondBest bool
	for _, word := range words.SplitLabel(heading) {
		switch {
		case timeWords[word]:
			saysTime = true
		case eventWords[word]:
			hasEvent = true
		case purchaseWords[word]:
			isPurchase = true
		case secondBestWords[word]:
			isSecondBest = true
		case !neutralWords[word]:
			if releasedTimeHeadings[words.Squeeze(heading)] { // written as one word: "datacadastro"
				return bareTime, true
			}
			return noTime, false
		}
	}
	switch {
	case isSecondBest && hasEvent, isPurchase && !isSecondBest:
		return secondBestTime, saysTime
	case hasEvent:
		return eventTime, saysTime
	case saysTime && !isSecondBest:
		return bareTime, true
	default:
		return noTime, false
	}
}

// findTimeColumns finds the column that best says when each lead came in, and a time of day right beside it.
func (f *File) findTimeColumns(rows sample) {
	found := -1
	bestRank := noTime
	for i := range f.Columns {
		if rank := f.rankTimeColumn(i, rows); rank > bestRank {
			found = i
			bestRank = rank
		}
	}
	if found < 0 {
		return
	}
	f.Columns[found].Target = SubmittedAt

	for _, beside := range []int{found + 1, found - 1} {
		if f.holdsTimesOfDay(beside, rows) {
			f.Columns[beside].Target = SubmittedTime
			return
		}
	}
}

// rankTimeColumn is the rank of a column's heading, corrected by its values and by the tenant's catalogue.
func (f *File) rankTimeColumn(i int, rows sample) int {
	column := f.Columns[i]
	if column.Target != "" {
		return noTime
	}
	rank, saysTime := rankTimeHeading(column.heading)
	if rank == secondBestTime && f.isCatalogued(column) {
		return noTime
	}
	holdsDates := rows.mostly(i, writtenDate.MatchString) || f.inWorkbook() && rows.mostly(i, isSerialTime)
	mayHoldDates := saysTime && !f.isCatalogued(column) && !rows.mostly(i, clockTime.MatchString)
	if !holdsDates && !mayHoldDates {
		return noTime
	}
	if len(rows[i]) == 0 {
		return min(rank, secondBestTime)
	}
	return rank
}

// holdsTimesOfDay is false for an index outside the header.
func (f *File) holdsTimesOfDay(i int, rows sample) bool {
	if i < 0 || i >= len(f.Columns) || f.isCatalogued(f.Columns[i]) {
		return false
	}
	rank, _ := rankTimeHeading(f.Columns[i].heading)
	return rank != noTime && rows.mostly(i, clockTime.MatchString)
}

// isSerialTime reports whether a value is a spreadsheet's count of days, with a time of day.
func isSerialTime(value string) bool {
	return serialDate.MatchString(value) && words.Digits(value) != value
}

func (f *File) isCatalogued(column Column) bool {
	return f.options.BusinessKeys[words.Key(column.heading)]
}

// isInUTC reports whether the heading says so, as in "Submit Date (UTC)", and gives no offset.
func (c Column) isInUTC() bool {
	said := words.SplitLabel(c.heading)
	return words.Digits(c.heading) == "" && (slices.Contains(said, "utc") || slices.Contains(said, "gmt"))
}
