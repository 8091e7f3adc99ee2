// Package tiktok sends conversions to TikTok's Events API 2.0.
package tiktok

import (
	"time"

	"cortex/internal/connectors/connector"
	"cortex/internal/facts"
	"cortex/internal/shared/connectorspec"
)

// The keys of the settings and secrets.
const (
	keyPixelID     = "pixel_id"
	keyOfflineSet  = "offline_event_set_id"
	keyTestCode    = "test_event_code"
	keyAccessToken = "access_token"
)

// Vendor is listed in package vendors.
var Vendor = connector.Vendor{
	Description: description,
	API:         connector.API{URL: "https://business-api.tiktok.com", Doc: "Where TikTok's conversions go"},
	Conversions: &connector.Conversions{
		MaxBatch: 1000,
		MaxAge:   7 * 24 * time.Hour, // This is Meta's limit, because TikTok states none.
		Needs:    facts.Ads,
		Send:     send,
		IsSetUp:  isSetUp,
	},
}

var description = connectorspec.Description{
	Kind: "tiktok",
	Name: "TikTok",
	Summary: connectorspec.Text{
		En:   "Lead, purchase and enrolment conversions",
		PtBR: "Conversões de lead, de compra e de matrícula",
	},
	Settings: []connectorspec.Field{
		{
			Key:   keyPixelID,
			Label: connectorspec.Text{En: "Pixel ID", PtBR: "ID do pixel"},
			Hint: connectorspec.Text{
				En:   "In TikTok's Events Manager, the code under your pixel's name.",
				PtBR: "No Gerenciador de Eventos do TikTok, o código abaixo do nome do pixel.",
			},
		},
		{
			Key:   keyOfflineSet,
			Label: connectorspec.Text{En: "Offline event set ID", PtBR: "ID do conjunto de eventos offline"},
			Hint: connectorspec.Text{
				En:   "Enrolments that no checkout reports go to this set. Without one, they are not sent.",
				PtBR: "As matrículas que nenhum checkout informa vão para este conjunto. Sem ele, não são enviadas.",
			},
			IsOptional: true,
		},
		{
			Key:   keyTestCode,
			Label: connectorspec.Text{En: "Test event code", PtBR: "Código de evento de teste"},
			Hint: connectorspec.Text{
				En:   "Among the pixel's test events. Only tests carry it.",
				PtBR: "Nos eventos de teste do pixel. Só os testes o usam.",
			},
			IsOptional: true,
		},
	},
	Secrets: []connectorspec.Field{
		{
			Key:   keyAccessToken,
			Label: connectorspec.Text{En: "Access token", PtBR: "Token de acesso"},
			Hint: connectorspec.Text{
				En:   "Generate one in the pixel's settings, under Events API.",
				PtBR: "Gere um nas configurações do pixel, em API de Eventos.",
			},
		},
	},
}
