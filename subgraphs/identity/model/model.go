// Package model holds the types of identity's subgraph. Those written here are
// the ones with fields that load on demand.
package model

import (
	"time"

	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
)

// Person is identity's part of a person.
type Person struct{ graph.Sibling }

// MergeCandidate is two people who may be one.
type MergeCandidate struct {
	graph.Sibling

	A, B           *Person
	Signal         string
	On             *AttributeKind
	Confidence     float64
	WeightsVersion int
	Status         CandidateStatus
	CreatedAt      time.Time
	Ruling         *Ruling
}

// Ruling is an operator's decision, by the id of its command.
type Ruling struct{ graph.Sibling }

// MatchingWeights is one version of the matcher's settings.
type MatchingWeights struct {
	Version          int
	Weights          []*Weight
	PlaceholderCount int
	Ruling           *Ruling
}

// The connections.
type (
	AccessConnection         page.Page[*Access]
	MergeCandidateConnection page.Page[*MergeCandidate]
)
