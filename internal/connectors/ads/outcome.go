package ads

import "time"

// Status is what a platform has made of an upload that it did not refuse.
type Status string

// The statuses. Each but Recorded is also a delivery's reason.
const (
	Recorded   Status = "recorded"
	Processing Status = "processing"
	// NoAdClick says that the person did not come from one of the account's ads, which is no fault.
	NoAdClick Status = "no_ad_click"
	TooOld    Status = "too_old"
	// ClickTooRecent and Interrupted ask for the conversion to be uploaded again.
	ClickTooRecent Status = "click_too_recent"
	Interrupted    Status = "platform_interrupted"
	Rejected       Status = PlatformError
)

// Outcome is a platform's later word on an upload.
type Outcome struct {
	Status Status
	// Detail is the platform's own code.
	Detail string
	// UploadAgainAfter is set if another upload may succeed.
	UploadAgainAfter time.Duration
}
