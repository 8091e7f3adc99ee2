package pipelines_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"cortex/internal/facts"
	"cortex/internal/shared/pipelines"
)

var college = pipelines.Map{
	{Name: "Graduação", Lanes: []facts.Lane{
		{ExternalID: "C1:NEW", Name: "Novo", State: facts.NewState},
		{ExternalID: "C1:WON", Name: "Fechado", State: facts.EnrolledState},
	}},
	{Name: "Pós", FieldKey: "nivel", FieldValue: "pos", Lanes: []facts.Lane{
		{ExternalID: "C2:NEW", Name: "Novo", State: facts.NewState},
		{ExternalID: "C2:LOSE", Name: "Fechado", State: "lost"},
	}},
}

func laneID(lane *facts.Lane) string {
	if lane == nil {
		return ""
	}
	return lane.ExternalID
}

func TestASubmissionGoesToThePipelineOfItsValueOrElseTheGeneralOne(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		level          string
		state          facts.LeadState
		pipeline, lane string
	}{
		{level: "POS", state: facts.NewState, pipeline: "Pós", lane: "C2:NEW"},
		{level: "tecnico", state: facts.NewState, pipeline: "Graduação", lane: "C1:NEW"},
		{level: "pos", state: facts.EnrolledState, pipeline: "Pós", lane: ""},
	} {
		pipeline, lane := college.Route(map[string]string{"nivel": test.level}, test.state)
		assert.Equal(t, test.pipeline, pipeline.Name, test)
		assert.Equal(t, test.lane, laneID(lane), test)
	}

	pipeline, _ := college[1:].Route(nil, facts.NewState)
	assert.Nil(t, pipeline)
}

func TestAStageIsTranslatedOnlyIfEveryPipelineAgrees(t *testing.T) {
	t.Parallel()
	for stage, want := range map[string]string{"c2:lose": "C2:LOSE", "novo": "C1:NEW", "Fechado": "", "Outro": ""} {
		assert.Equal(t, want, laneID(college.Translate(stage)), stage)
	}
}

func TestAnImportedPipelineAppliesOnlyToItsOwnCRM(t *testing.T) {
	t.Parallel()
	won, paid := []facts.Lane{{ExternalID: "WON"}}, []facts.Lane{{ExternalID: "PAID"}}
	all := pipelines.Map{
		{Name: "foreign", ExternalID: "0", Lanes: paid},
		{Name: "first", ExternalID: "0", Lanes: won, Namespace: "a"},
		{Name: "second", ExternalID: "1", Lanes: won, Namespace: "b"},
		{Name: "repeat", ExternalID: "0", Lanes: won},
	}
	for namespace, want := range map[string][]string{
		"a":       {"first", "repeat"},
		"b":       {"second"},
		"webhook": {"foreign", "repeat"},
	} {
		var names []string
		for _, pipeline := range all.For(namespace) {
			names = append(names, pipeline.Name)
		}
		assert.Equal(t, want, names, namespace)
	}
}
