// Package approvals decides requests for discounts. A permission says that somebody
// may decide; a limit says how far their decision stands alone. The two are never one.
package approvals

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/prices"
	"cortex/internal/institutional/tenants"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/civil"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/money"
	"cortex/internal/platform/page"
	"cortex/internal/shared/pii"
)

const (
	usualDays     = 30
	maxNoteLength = 1000

	pending facts.ApprovalStatus = "pending"
)

// Action is what one step did.
type Action string

// The actions.
const (
	Request  Action = "request"
	Escalate Action = "escalate"
	Approve  Action = "approve"
	Reject   Action = "reject"
	Withdraw Action = "withdraw"
)

var statusAfter = map[Action]facts.ApprovalStatus{
	Request:  pending,
	Escalate: pending,
	Approve:  "approved",
	Reject:   "rejected",
	Withdraw: "withdrawn",
}

// Approval is a request, and what has become of it. Its author is the requester.
type Approval struct {
	versioned.Record
	facts.Approval

	// Steps hold free text, and so are in no fact.
	Steps []Step
	// Behind is who knew the secret of the service account that asked, and so may be the requester.
	Behind []uuid.UUID `bun:",array"`
}

// Step is one thing that somebody did to a request.
type Step struct {
	Action    Action    `json:"action"`
	ActorID   uuid.UUID `json:"actor_id"`
	ActorName string    `json:"actor_name"`
	At        time.Time `json:"at"`
	Note      string    `json:"note,omitempty"`
	ToName    string    `json:"to_name,omitempty"`
}

// Fact implements [versioned.Entity].
func (a *Approval) Fact() broker.Fact { return facts.ApprovalConfig.At(a.Stamp(), a.Approval) }

// Cursor implements [page.Row].
func (a *Approval) Cursor() page.Cursor { return page.Cursor{At: a.CreatedAt, ID: a.ID} }

// Worth is what it would take off the price.
func (a *Approval) Worth() money.Decimal { return prices.Worth(a.discount(), a.Price) }

// isOwn reports whether the member made the request, or could have.
func (a *Approval) isOwn(user uuid.UUID) bool {
	return a.CreatedBy == user || slices.Contains(a.Behind, user)
}

// discount never stacks, or several small approvals would add up to a large one.
func (a *Approval) discount() facts.Discount {
	return facts.Discount{
		Name:        "Approved discount",
		ProductID:   &a.ProductID,
		Percent:     a.Percent,
		Amount:      a.Amount,
		LastDay:     &a.LastDay,
		ApprovedFor: &a.Price,
	}
}

// Ask is what a requester types.
type Ask struct {
	ProductID       uuid.UUID
	Percent, Amount *money.Decimal
	LastDay         *civil.Day
	Note            string
}

// Open asks for a discount off today's price.
func Open(ctx context.Context, editor versioned.Editor, ask Ask) (*Approval, error) {
	if err := prices.CheckSize(ask.Percent, ask.Amount); err != nil {
		return nil, err
	}
	quote, err := prices.QuoteFor(ctx, editor.Tx, ask.ProductID, "", nil)
	if err != nil {
		return nil, err
	}
	a := &Approval{Approval: facts.Approval{
		ProductID: ask.ProductID,
		Price:     quote.Total,
		Percent:   ask.Percent,
		Amount:    ask.Amount,
		LastDay:   *cmp.Or(ask.LastDay, new(quote.Day.Add(usualDays))),
	}}
	switch {
	case a.LastDay < quote.Day:
		return nil, fault.BadInput.Because("day_is_past", "that last day is already past")
	case a.Amount != nil && *a.Amount > a.Price:
		return nil, fault.BadInput.Because("above_the_price", "that is more than the price, which is %s", a.Price)
	}
	if a.Behind, err = access.Behind(ctx, editor.Tx, editor.Author.ID); err != nil {
		return nil, err
	}
	if err := a.take(editor, Request, ask.Note, nil); err != nil {
		return nil, err
	}
	return a, editor.Create(ctx, a)
}

// TakeBack withdraws the author's own request.
func TakeBack(ctx context.Context, editor versioned.Editor, id uuid.UUID, version int) (*Approval, error) {
	a := &Approval{}
	return a, editor.Update(ctx, a, id, version, func() error {
		if a.CreatedBy != editor.Author.ID {
			return fault.Forbidden.Errorf("only whoever asked can withdraw a request")
		}
		return cmp.Or(a.requirePending(), a.take(editor, Withdraw, "", nil))
	})
}

// Decide approves a request, sends it up the author's chain, or rejects it.
func Decide(
	ctx context.Context,
	editor versioned.Editor,
	id uuid.UUID,
	version int,
	decision facts.Decision,
	note string,
) (*Approval, error) {
	a := &Approval{}
	return a, editor.Update(ctx, a, id, version, func() error {
		chain, err := ReadChain(ctx, editor.Tx)
		if err != nil {
			return err
		}
		today, err := tenants.Today(ctx, editor.Tx)
		if err != nil {
			return err
		}
		action, next, err := chain.Weigh(a, editor.Author.ID, today)
		switch {
		case err != nil:
			return err
		case decision == facts.Rejected:
			return a.take(editor, Reject, note, nil)
		case a.LastDay < today:
			return fault.Conflict.Because(
				"day_is_past",
				"that request's last day is already past: it can only be rejected",
			)
		case action == Reject:
			return fault.LimitExceeded.Because(
				"above_every_limit",
				"that is above your limit, and nobody is above you in the chain",
			)
		}
		if err := a.take(editor, action, note, next); err != nil || action != Approve {
			return err
		}
		if err := editor.Lock(ctx, &prices.Product{}, a.ProductID); err != nil {
			return err
		}
		discount := &prices.Discount{Discount: a.discount()}
		a.DiscountID = &discount.ID
		return editor.Create(ctx, discount)
	})
}

func (a *Approval) requirePending() error {
	if a.Status != pending {
		return fault.Conflict.Because("already_decided", "that request has already been settled")
	}
	return nil
}

func (a *Approval) take(editor versioned.Editor, action Action, note string, next *Approver) error {
	step := Step{
		Action:    action,
		ActorID:   editor.Author.ID,
		ActorName: editor.Author.Name,
		At:        time.Now(),
		Note:      strings.TrimSpace(note),
	}
	switch _, personal := pii.Redact(step.Note); {
	case utf8.RuneCountInString(step.Note) > maxNoteLength || strings.ContainsRune(step.Note, 0):
		return fault.BadInput.Errorf("a note is text of at most %d characters", maxNoteLength)
	case personal > 0:
		return fault.BadInput.Because(
			"note_is_personal",
			"a note is stored in clear, so it cannot hold an e-mail, a phone or a CPF",
		)
	case step.Note == "" && (action == Request || action == Reject):
		return fault.BadInput.Because("note_missing", "say why, in the note")
	}
	if a.Status, a.WaitingFor = statusAfter[action], nil; next != nil {
		a.WaitingFor, step.ToName = &next.UserID, next.Name
	}
	a.Steps = append(a.Steps, step)
	return nil
}
