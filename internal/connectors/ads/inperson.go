package ads

import (
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

// InPersonSwitch is the setting by which a tenant says where its operators' enrolments happen. Cortex cannot tell one
// that was signed at the desk from one that was agreed by phone, or that a program sent.
var InPersonSwitch = connectorspec.NewSwitch(
	"in_person",
	connectorspec.Text{En: "Our staff enrol people in person", PtBR: "Nossa equipe faz matrículas presencialmente"},
	connectorspec.Text{
		En:   "Enrolments that are recorded with Enrol are then reported as made on your premises.",
		PtBR: "As matrículas registradas com Matricular são então informadas como feitas na sua unidade.",
	},
)

// IsInPerson reports whether the conversion is known to have happened on the tenant's premises.
func (c Conversion) IsInPerson(settings map[string]string) bool {
	return c.EnrolledBy == facts.FromOperator && settings[InPersonSwitch.Key] == connectorspec.On
}
