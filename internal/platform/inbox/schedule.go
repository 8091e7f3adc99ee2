package inbox

import (
	"time"

	"cortex/internal/platform/worker"
)

// retainAfter is how long a row is tried before it is left for a person to look at.
const retainAfter = 24 * time.Hour

// refusedBackoff paces the attempts at a row that the broker would not take.
var refusedBackoff = worker.Backoff{Min: time.Second, Max: 5 * time.Minute}

// Schedule is when a row goes next. A row that is inserted with the zero value is due at once.
type Schedule struct {
	Status         Status `bun:",nullzero"`
	Attempts       int
	FirstAttemptAt time.Time `bun:",nullzero"`
	NextAttemptAt  time.Time `bun:",nullzero"`
	UpdatedAt      time.Time `bun:",nullzero"`
}

// afterAttempt returns the schedule that follows an attempt. Once the broker has a copy, the
// wait doubles each time, so a reader that is away for a day finds only about a dozen copies.
func (p Policy) afterAttempt(s Schedule, now time.Time, published bool) Schedule {
	s.Attempts++
	if s.FirstAttemptAt.IsZero() {
		s.FirstAttemptAt = now
	}
	age := now.Sub(s.FirstAttemptAt)
	if age >= retainAfter {
		s.Status = Retained
	}

	wait := refusedBackoff.Delay(s.Attempts)
	if published {
		wait = max(p.AnswerWait, age)
	}
	s.NextAttemptAt = now.Add(min(wait, retainAfter-age))
	s.UpdatedAt = now
	return s
}
