package model

import (
	"cortex/internal/facts"
	"cortex/internal/institutional/approvals"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
)

// Versioned is what the graph adds to a rule's fact.
type Versioned struct {
	graph.Sibling

	Version int
}

// The graph shows a business rule as its fact has it, so that the two cannot drift apart.
type (
	// Product is something that is sold.
	Product struct {
		Versioned
		facts.Product
	}
	// Lot is a price for some days.
	Lot struct {
		Versioned
		facts.Lot
	}
	// Discount is something off a price.
	Discount struct {
		Versioned
		facts.Discount
	}
	// ApprovalLimit is the largest discount that a member can approve.
	ApprovalLimit struct {
		Versioned
		facts.ApprovalLimit
	}
	// UploadContext is a place where files are uploaded.
	UploadContext struct {
		Versioned
		facts.UploadContext
	}
	// UploadPolicy allows a type of file there.
	UploadPolicy struct {
		Versioned
		facts.UploadPolicy
	}
	// Prompt is what one AI is told.
	Prompt struct {
		Versioned

		AI     string
		Kind   PromptKind
		Text   *string
		Latest []*PromptDraft
	}
)

// These inputs have the same fields as the types that they are converted to.
type (
	ProductInput       facts.Product
	LotInput           facts.Lot
	DiscountInput      facts.Discount
	DiscountRequest    approvals.Input
	ApprovalLimitInput facts.ApprovalLimit
	UploadContextInput facts.UploadContext
	UploadPolicyInput  facts.UploadPolicy
)

// ApprovalConnection is a page of requests.
type ApprovalConnection page.Page[*Approval]
