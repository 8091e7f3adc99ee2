package imports

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/google/uuid"
	"golang.org/x/sync/semaphore"

	"cortex/internal/connectors/arrivals"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
)

const (
	permission = "connectors.imports.run"
	// maxUploads bounds memory, which is the only place where a file is held.
	maxUploads   = 2
	uploadWindow = 15 * time.Minute
)

// Routes take files from the gateway. The body is the file.
type Routes struct {
	desk     arrivals.Desk
	verifier *token.Verifier
	log      *slog.Logger
	uploads  *semaphore.Weighted
}

// NewRoutes returns routes that verify the caller's token themselves.
func NewRoutes(desk arrivals.Desk, verifier *token.Verifier, log *slog.Logger) Routes {
	return Routes{desk: desk, verifier: verifier, log: log, uploads: semaphore.NewWeighted(maxUploads)}
}

// Mount adds the routes.
func (s Routes) Mount(router chi.Router) {
	router.Post("/imports", s.withFile(s.run))
	router.Post("/imports/preview", s.withFile(preview))
}

type upload struct {
	*http.Request

	caller  token.Caller
	options leadfile.Options
	file    *leadfile.File
}

func (s Routes) withFile(answer func(upload) (any, error)) http.HandlerFunc {
	return httpserver.Handle(s.log, func(w http.ResponseWriter, r *http.Request) (err error) {
		u := upload{Request: r}
		if u.caller, err = s.verifier.Verify(r.Header); err != nil {
			return err
		}
		if err := u.caller.Require(permission); err != nil {
			return err
		}
		if r.ContentLength > leadfile.MaxBytes {
			return badFile(leadfile.ErrTooLarge)
		}
		if !s.uploads.TryAcquire(1) {
			return fault.Unavailable.Errorf("other files are being read: try again shortly")
		}
		defer s.uploads.Release(1)
		httpserver.Allow(w, uploadWindow)

		if u.options, err = Options(r.Context(), s.desk.DB, u.caller.Tenant); err != nil {
			return err
		}
		query := r.URL.Query()
		u.options.Sheet = query.Get("sheet")
		u.options.DateOrder = leadfile.DateOrder(query.Get("dates"))
		u.options.Encoding = leadfile.Encoding(query.Get("encoding"))
		var mapping leadfile.Mapping
		if json.Unmarshal([]byte(cmp.Or(query.Get("map"), "{}")), &mapping) != nil {
			return fault.BadInput.Errorf(
				`map must give a target for some columns, counted from 0, such as {"2": "email"}`,
			)
		}
		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, leadfile.MaxBytes)); err != nil {
			return err
		}
		if u.file, err = leadfile.Open(bytes.NewReader(body.Bytes()), int64(body.Len()), u.options); err != nil {
			return badFile(err)
		}
		if err := RecallMapping(r.Context(), s.desk, u.caller.Tenant, u.file); err != nil {
			return err
		}
		if err := u.file.Map(mapping); err != nil {
			return err
		}
		result, err := answer(u)
		if err == nil {
			httpserver.WriteJSON(w, http.StatusOK, result)
		}
		return err
	})
}

// badFile keeps a file that is past a limit from being answered as if it could be sent again later.
func badFile(err error) error {
	if refusal, ok := errors.AsType[*fault.Error](err); ok && refusal.Kind == fault.LimitExceeded {
		final := *refusal
		final.Kind = fault.BadInput
		return &final
	}
	return err
}

// run takes the import's id from the caller, if they give one, so that they can watch it meanwhile.
func (s Routes) run(u upload) (any, error) {
	id, err := uuid.Parse(cmp.Or(u.URL.Query().Get("id"), ids.New().String()))
	if err != nil {
		return nil, fault.BadInput.Errorf("id must be a UUID")
	}
	name := strings.ToValidUTF8(strings.ReplaceAll(u.URL.Query().Get("name"), "\x00", ""), "")
	run, err := Run(u.Context(), s.desk, u.caller, id, name, u.file, func(*Import) {})
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"id": run.ID, "total": run.Total, "accepted": run.Accepted, "repeated": run.Repeated, "skipped": run.Skipped,
		"completed": run.Completed, "problems": append([]Problem{}, run.Problems...),
		"sheet": u.file.Sheet, "other_sheets": u.file.OtherSheets(), "dates": u.file.DateReadings(),
	}, nil
}
