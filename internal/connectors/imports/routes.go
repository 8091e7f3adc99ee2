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

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/connectors/spend"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/httpserver"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/token"
)

const (
	// maxUploads bounds memory, which is the only place where a file is held.
	maxUploads   = 2
	uploadWindow = 15 * time.Minute
)

// fileKind is what a route takes, and who may send it.
type fileKind struct {
	permission    string
	hasEnrolments bool
}

var (
	ofLeads      = fileKind{permission: "connectors.imports.run"}
	ofEnrolments = fileKind{permission: "connectors.enrolments.import", hasEnrolments: true}
)

// Routes take files from the gateway. The body is the file.
type Routes struct {
	store    intake.Store
	spend    spend.Store
	verifier *token.Verifier
	log      *slog.Logger
	uploads  *semaphore.Weighted
}

// NewRoutes returns routes that verify the caller's token themselves.
func NewRoutes(store intake.Store, loads spend.Store, verifier *token.Verifier, log *slog.Logger) Routes {
	return Routes{store: store, spend: loads, verifier: verifier, log: log, uploads: semaphore.NewWeighted(maxUploads)}
}

// Mount adds the routes.
func (s Routes) Mount(router chi.Router) {
	router.Post("/imports", s.withFile(ofLeads, s.run))
	router.Post("/imports/preview", s.withFile(ofLeads, preview))
	router.Post("/imports/enrolments", s.withFile(ofEnrolments, s.run))
	router.Post("/imports/enrolments/preview", s.withFile(ofEnrolments, preview))
	router.Post("/imports/spend", s.guarded(spendPermission, s.loadSpend))
	router.Post("/imports/spend/preview", s.guarded(spendPermission, s.previewSpend))
}

// upload is a request whose caller has been checked, and whose file has been opened and mapped.
type upload struct {
	*http.Request

	caller  token.Caller
	options leadfile.Options
	file    *leadfile.File
}

// withFile is [Routes.guarded] for a file of people, which it opens and maps.
func (s Routes) withFile(kind fileKind, answer func(upload) (any, error)) http.HandlerFunc {
	return s.guarded(kind.permission, func(r *http.Request, caller token.Caller, content *bytes.Reader) (any, error) {
		uploaded, err := s.readUpload(r, caller, content, kind)
		if err != nil {
			return nil, err
		}
		return answer(uploaded)
	})
}

// guarded checks the caller, reads their file into memory, and sends what answer returns.
func (s Routes) guarded(
	permission string,
	answer func(r *http.Request, caller token.Caller, content *bytes.Reader) (any, error),
) http.HandlerFunc {
	return httpserver.Handle(s.log, func(w http.ResponseWriter, r *http.Request) error {
		caller, err := s.verifier.Verify(r.Header)
		if err != nil {
			return err
		}
		if err := caller.Require(permission); err != nil {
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

		body := bytes.NewBuffer(make([]byte, 0, max(r.ContentLength, 0)+bytes.MinRead))
		if _, err := body.ReadFrom(http.MaxBytesReader(w, r.Body, leadfile.MaxBytes)); err != nil {
			return err
		}
		result, err := answer(r, caller, bytes.NewReader(body.Bytes()))
		if err != nil {
			return err
		}
		httpserver.WriteJSON(w, http.StatusOK, result)
		return nil
	})
}

// readUpload opens the file. The request's mapping is applied over the one that was last used for the same header.
func (s Routes) readUpload(r *http.Request, caller token.Caller, content *bytes.Reader, kind fileKind) (upload, error) {
	options, err := Options(r.Context(), s.store.DB, caller.Tenant)
	if err != nil {
		return upload{}, err
	}
	if kind.hasEnrolments {
		options = options.ForEnrolments()
	}
	query := r.URL.Query()
	options.Sheet = query.Get("sheet")
	options.DateOrder = leadfile.DateOrder(query.Get("dates"))
	options.Encoding = leadfile.Encoding(query.Get("encoding"))
	var mapping leadfile.Mapping
	if err := json.Unmarshal([]byte(cmp.Or(query.Get("map"), "{}")), &mapping); err != nil {
		return upload{}, fault.BadInput.Errorf(
			`map must give a target for some columns, counted from 0, such as {"2": "email"}`)
	}

	file, err := leadfile.Open(content, content.Size(), options)
	if err != nil {
		return upload{}, badFile(err)
	}
	if err := RecallMapping(r.Context(), s.store, caller.Tenant, file); err != nil {
		return upload{}, err
	}
	if err := file.Map(mapping); err != nil {
		return upload{}, err
	}
	return upload{Request: r, caller: caller, options: options, file: file}, nil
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

// run imports the file. The caller may choose the import's id, so that they can watch its progress meanwhile.
func (s Routes) run(u upload) (any, error) {
	id, err := uuid.Parse(cmp.Or(u.URL.Query().Get("id"), ids.New().String()))
	if err != nil {
		return nil, fault.BadInput.Errorf("id must be a UUID")
	}
	// PostgreSQL stores neither a NUL nor invalid UTF-8 as text.
	name := strings.ReplaceAll(u.URL.Query().Get("name"), "\x00", "")
	name = strings.ToValidUTF8(name, "")
	run, err := Run(u.Context(), s.store, u.caller, id, name, u.file, func(*Import) {})
	if err != nil {
		return nil, err
	}
	return map[string]any{
		"id":           run.ID,
		"total":        run.Total,
		"accepted":     run.Accepted,
		"repeated":     run.Repeated,
		"skipped":      run.Skipped,
		"completed":    run.Completed,
		"problems":     append([]Problem{}, run.Problems...), // an empty list, and never null
		"sheet":        u.file.Sheet,
		"other_sheets": u.file.OtherSheets(),
		"dates":        u.file.DateReadings(),
	}, nil
}
