package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"cortex/internal/identity/vault"
	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
	"cortex/tests/bench/rig"
)

// A sender is the number of a [labelled.Stranger]. The even numbers up to the number of leads are the generated
// people, and the numbers above it are newcomers.

// anybody returns a generated person.
func (s *system) anybody() int { return 2 * (1 + rand.IntN(s.leads/2)) }

// newcomers returns the first of some senders in a row whom the system has never seen, in this run or an earlier one.
func (s *system) newcomers(count int) (int, error) {
	path := filepath.Join(s.dir, "next-newcomer")
	first := s.leads + 1
	saved, err := os.ReadFile(path)
	if err == nil {
		first, err = strconv.Atoi(string(saved))
	}
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return 0, err
	}
	return first, os.WriteFile(path, []byte(strconv.Itoa(first+count)), 0o600)
}

// crowd returns different senders, of whom every third is already known.
func (s *system) crowd(count int) ([]int, error) {
	known := rand.Perm(s.leads / 2)
	if count > 3*len(known) {
		return nil, fmt.Errorf("%d people cannot be a third of %d senders: raise --leads", len(known), count)
	}
	first, err := s.newcomers(count)
	senders := make([]int, count)
	for i := range senders {
		senders[i] = first + i
		if i%3 == 0 {
			senders[i] = 2 * (1 + known[i/3])
		}
	}
	return senders, err
}

// selectRecent is a tenant's ($1) submissions that were stored since a time ($2). The index is by the senders' own
// times, which are less than an hour older.
const selectRecent = `
	FROM tracking.submissions
	WHERE tenant_id = $1 AND submitted_at > $2::timestamptz - interval '1 hour' AND created_at >= $2`

// awaitPeople returns once tracking has stored so many submissions since a time, and has identity's answer to each.
func (s *system) awaitPeople(ctx context.Context, since time.Time, count int) error {
	// Counting is costly, so it waits until nothing is unanswered.
	const query = `
		SELECT CASE WHEN EXISTS (SELECT FROM tracking.submissions WHERE tenant_id = $1 AND NOT processed) THEN 0
			ELSE (SELECT count(person_id) ` + selectRecent + `) END`
	return rig.AwaitFor(ctx, time.Hour, "every form's person", 50*time.Millisecond, func() (bool, error) {
		var answered int
		err := s.tracking.QueryRow(ctx, query, s.tenant.ID, since).Scan(&answered)
		return answered >= count, err
	})
}

// checkPeople fails unless each sender has one submission since a time, and tracking has given it the right person:
// the generated one for a known sender, and one who has sent nothing else for a newcomer.
func (s *system) checkPeople(ctx context.Context, since time.Time, senders []int) error {
	keys, err := vault.Open(s.settings.KeysDir)
	if err != nil {
		return err
	}
	var submissions, people []pgID
	err = s.tracking.QueryRow(ctx, `SELECT array_agg(id), array_agg(person_id) `+selectRecent, s.tenant.ID, since).
		Scan(&submissions, &people)
	if err != nil {
		return fmt.Errorf("read tracking's people: %w", err)
	}
	if len(submissions) != len(senders) {
		return fmt.Errorf("%d forms were sent, and %d stored", len(senders), len(submissions))
	}

	// Only identity knows who sent a submission, by the hash of its e-mail.
	unseen := make(map[string]int, len(senders))
	for _, sender := range senders {
		unseen[string(keys.Hash(s.tenant.ID, pii.Email, pii.Text(labelled.Stranger(sender)[pii.Email])))] = sender
	}
	var (
		email  []byte
		person uuid.UUID
		sent   int
	)
	rows, _ := s.identity.Query(ctx, `
		SELECT a.value_hash, a.person_id, (SELECT count(*) FROM identity.submissions WHERE person_id = a.person_id)
		FROM unnest($1::uuid[], $2::uuid[]) AS tracked (submission_id, person_id)
		JOIN identity.attributes a USING (submission_id, person_id)
		WHERE a.kind = 'email'`, submissions, people)
	_, err = pgx.ForEachRow(rows, []any{&email, (*pgID)(&person), &sent}, func() error {
		sender, isUnseen := unseen[string(email)]
		delete(unseen, string(email))
		isKnown := sender <= s.leads
		switch {
		case !isUnseen:
			return fmt.Errorf("person %s has a submission that was not sent", person)
		case isKnown && person != idOf(personIDs, sender):
			return fmt.Errorf("sender %d was known, and was taken for %s", sender, person)
		case !isKnown && sent != 1:
			return fmt.Errorf("sender %d was new, and was joined to %s", sender, person)
		}
		return nil
	})
	if err == nil && len(unseen) > 0 {
		return fmt.Errorf("tracking and identity disagree about %d of %d senders", len(unseen), len(senders))
	}
	return err
}

// identify times send until each of the senders has a person, and checks the people. It returns senders a second.
// Meanwhile the neighbour, unless it is nil, sends forms of its own.
func (b *bench) identify(
	ctx context.Context, s *system, senders []int, other *neighbour, send func() error,
) (float64, error) {
	var (
		acknowledged, identified time.Duration
		started                  = time.Now()
	)
	err := other.during(ctx, func() error {
		if err := send(); err != nil {
			return err
		}
		acknowledged = time.Since(started)
		err := s.awaitPeople(ctx, started, len(senders))
		identified = time.Since(started)
		return err
	})
	if err != nil {
		return 0, err
	}
	if err := s.settle(ctx); err != nil {
		return 0, err
	}
	b.note("  %s, %d senders: acknowledged after %.1f s, identified after %.1f s, idle after %.1f s", s.program,
		len(senders), acknowledged.Seconds(), identified.Seconds(), time.Since(started).Seconds())
	return float64(len(senders)) / identified.Seconds(), s.checkPeople(ctx, started, senders)
}
