package deliveries

import (
	"context"
	"strings"

	"cortex/internal/connectors/ads"
	"cortex/internal/shared/browserdetails"
	"cortex/internal/shared/pii"
)

// addBrowserDetails gives a conversion that happened on a page, and that consent allows, what its platform needs to
// know of the browser.
func (s conversionSender) addBrowserDetails(ctx context.Context, conversion *ads.Conversion, delivery *Delivery) error {
	part := browserdetails.NeededBy(s.account.Vendor.Kind)
	switch {
	case part == "":
		return nil
	case delivery.Kind == FormConversion:
		details, err := s.reader.BrowserDetails(ctx, delivery.SubmissionID, part)
		conversion.Browser = details
		conversion.PageEventID = details[browserdetails.EventID].Expose()
		return err
	case delivery.isPagePurchase():
		// An event brings no details, so those of the same browser's form stand in.
		details, err := s.reader.BrowserDetails(ctx, delivery.LeadID, part)
		conversion.Browser = details.Lasting()
		// An id that lost a part to redaction could equal another order's, which would then not be counted.
		if !strings.Contains(delivery.Sale.OrderID, pii.Redacted) {
			conversion.PageEventID = delivery.Sale.OrderID
		}
		return err
	default:
		return nil
	}
}
