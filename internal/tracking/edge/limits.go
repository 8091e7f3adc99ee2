package edge

import (
	"errors"
	"log/slog"
	"net/http"

	"cortex/internal/platform/fault"
	"cortex/internal/shared/formfields"
	"cortex/internal/tracking/scrub"
	"cortex/internal/tracking/webhookbody"
)

// DefaultRateLimit lets a thousand students behind one address each send six requests a minute.
const DefaultRateLimit = 6000

// keyFactor is how many addresses' worth of requests one key may take.
const keyFactor = 10

const (
	// maxBody is in bytes, for /collect and /forms.
	maxBody = 256 << 10
	// maxHookBody leaves room for uploaded files, which are skipped.
	maxHookBody = 16 << 20
	// maxEvents is for one batch.
	maxEvents = 100
	// maxLabel is in characters, for short texts such as a form's name.
	maxLabel         = 255
	maxMetadataBytes = 8 << 10
	maxMetadataDepth = 5
	// maxRefusals is how many an answer lists, and maxCauses is how many of them reach the install check.
	maxRefusals = 200
	maxCauses   = 20
	// maxShapedFields is for the metadata of an event about a form.
	maxShapedFields = 100
	// maxListedFields is for a form whose fields come as a list.
	maxListedFields = 1000
)

// Limits returns every limit in force, for the log: loosening one must never be silent.
func (e *Edge) Limits() slog.Value {
	return slog.GroupValue(
		slog.Int("requests_per_minute_per_address", e.RateLimit),
		slog.Int("requests_per_minute_per_key", e.RateLimit*keyFactor),
		slog.Int("prompt_refusals_per_minute_per_address", undelayedRefusals),
		slog.Any("trusted_proxies", e.TrustedProxies),
		slog.Int("collect_bytes_in_progress", collectBudget.shared),
		slog.Int("forms_bytes_in_progress", formsBudget.shared),
		slog.Int("hooks_bytes_in_progress", hooksBudget.shared),
		slog.Int("body_bytes", maxBody),
		slog.Int("hook_body_bytes", maxHookBody),
		slog.Int("hook_text_bytes", webhookbody.MaxTextBytes),
		slog.Int("hook_depth", webhookbody.MaxDepth),
		slog.Int("hook_submissions", webhookbody.MaxSubmissions),
		slog.Int("events_per_request", maxEvents),
		slog.Int("metadata_bytes", maxMetadataBytes),
		slog.Int("metadata_depth", maxMetadataDepth),
		slog.Int("form_fields_per_event", maxShapedFields),
		slog.Int("listed_fields_per_form", maxListedFields),
		slog.Int("url_bytes", scrub.MaxURLBytes),
		slog.Int("params_per_session", scrub.MaxParams),
		slog.Int("param_name_length", scrub.MaxParamNameLength),
		slog.Int("param_value_length", scrub.MaxParamLength),
		slog.Int("utm_length", scrub.MaxUTMLength),
		slog.Int("field_value_length", formfields.MaxValueLength),
		slog.Int("business_fields_per_form", formfields.MaxBusinessFields),
	)
}

// blameSender turns a failure to read a body into a refusal, unless it is one already or says "too large".
func blameSender(err error) error {
	if errors.As(err, new(*http.MaxBytesError)) || fault.KindOf(err) != "" {
		return err
	}
	return fault.BadInput.Errorf("the body did not arrive whole")
}
