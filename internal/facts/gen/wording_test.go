package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADescriptionReadsWithoutTheCode(t *testing.T) {
	t.Parallel()
	for comment, want := range map[string]string{
		"Lanes is a row\nof stages.\n": "A row of stages.",
		"Lanes are those of a [Card].": "Those of a Card.",
		"Lanes says where cards go.":   "Says where cards go.",
		"A card is in one of these.":   "A card is in one of these.",
		"":                             "",
	} {
		assert.Equal(t, want, toDescription("Lanes", comment))
	}
}
