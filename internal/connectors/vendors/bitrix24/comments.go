package bitrix24

import (
	"maps"
	"slices"
	"strings"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
)

// This file has what Cortex writes for the portal's staff to read, in Portuguese. None of it is personal data.

// summary has every business field, since the portal says nothing when it ignores a field that has been deleted.
// Its link holds the submission's reference.
func summary(submission connector.Submission) string {
	var lines []string
	add := func(label, value string) {
		if value != "" {
			lines = append(lines, label+": "+plain(value))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(submission.Fields)) {
		add(key, submission.Fields[key])
	}
	add("Campanha", submission.Campaign.Name)
	add("Origem", submission.Campaign.Source)
	add("Canal", string(submission.Channel))
	add("Página", submission.URL)
	lines = append(lines, consentLine(submission.Consent), "Pessoa no Cortex: "+submission.PersonURL)
	return strings.Join(lines, "\n")
}

var answers = map[facts.ConsentState]string{facts.Granted: "sim", facts.Denied: "não", facts.Absent: "sem resposta"}

func consentLine(consent facts.Consent) string {
	return "Consentimento para análise: " + answers[consent.Analytics] +
		". Para anúncios: " + answers[consent.Ads] + "."
}

// updateComment ends with the update's reference. The links are to all of the person's cards.
func updateComment(update connector.Update, links []string) string {
	var text string
	switch update.Change {
	case connector.Corrected:
		text = "Os dados desta pessoa foram corrigidos no Cortex. Confira o contato deste cartão."
	case connector.Merged:
		text = "Dois cadastros foram unificados no Cortex. Os cartões desta pessoa são:\n" + strings.Join(links, "\n")
	case connector.ConsentWithdrawn:
		text = "Esta pessoa revogou um consentimento.\n" + consentLine(update.Consent)
	case connector.Erased:
		text = "Os dados desta pessoa foram eliminados do Cortex (LGPD). " +
			"Elimine-os aqui também, se não houver dever de guardá-los."
	}
	return text + "\nReferência: " + update.Reference.String()
}

// unconfirmedNote begins a comment on a contact that may be a parent's.
func unconfirmedNote(links []string) string {
	return "Confira se este contato é da pessoa destes cartões, e não de um responsável:\n" +
		strings.Join(links, "\n") + "\n"
}
