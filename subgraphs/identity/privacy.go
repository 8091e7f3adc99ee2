package identity

import (
	"context"
	"encoding/json"
	"time"

	"github.com/google/uuid"

	"cortex/internal/identity/accesslog"
	"cortex/internal/identity/directory"
	"cortex/internal/identity/retention"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/graph"
	"cortex/internal/platform/page"
	"cortex/internal/shared/erasure"
	"cortex/internal/shared/retentionperiod"
	"cortex/subgraphs/identity/model"
)

func (q query) AccessLog(
	ctx context.Context,
	person, actor *uuid.UUID,
	purpose *model.Purpose,
	from, to *time.Time,
	first int,
	after *string,
) (*model.AccessConnection, error) {
	filter := accesslog.Filter{
		Person:  person,
		Actor:   actor,
		Purpose: graph.FromEnum[accesslog.Purpose](graph.OrZero(purpose)),
		From:    from,
		To:      to,
	}
	accesses, err := graph.Page(first, after, presentAccess, func(request page.Request) ([]accesslog.Access, error) {
		return accesslog.List(ctx, q.directory.DB, graph.Caller(ctx).Tenant, filter, request)
	})
	return new(model.AccessConnection(accesses)), err
}

func (q query) AccessActors(ctx context.Context) ([]*model.AccessActor, error) {
	actors, err := accesslog.Actors(ctx, q.directory.DB, graph.Caller(ctx).Tenant)
	return graph.Map(actors, func(a accesslog.Actor) *model.AccessActor { return new(model.AccessActor(a)) }), err
}

func (q query) ErasurePreview(ctx context.Context, person uuid.UUID) (*model.ErasurePreview, error) {
	preview, err := q.directory.PreviewErasure(ctx, graph.Caller(ctx).Tenant, person)
	if preview == nil {
		return nil, err
	}
	return &model.ErasurePreview{
		ID: preview.PersonID, Version: preview.Version, Absorbed: preview.Absorbed,
		Identity: preview.Rows.List(), Duplicates: graph.Map(preview.Duplicates, new(presenter).person),
	}, nil
}

func (q query) RetentionPreview(ctx context.Context, days int) (_ *model.RetentionPreview, err error) {
	preview := &model.RetentionPreview{}
	if preview.IdleSince, err = retentionperiod.IdleSince(days, time.Now()); err != nil {
		return nil, err
	}
	preview.People, preview.Due, err = retention.Preview(
		ctx,
		q.directory.DB,
		graph.Caller(ctx).Tenant,
		preview.IdleSince,
	)
	return preview, err
}

func (q query) SubjectAccess(
	ctx context.Context,
	person uuid.UUID,
	requestID *uuid.UUID,
) (*model.SubjectAccess, error) {
	err := onlyOnce(ctx)
	if err != nil {
		return nil, err
	}
	var request *directory.AccessRequest
	if requestID == nil {
		request, err = q.directory.OpenAccessRequest(ctx, graph.Caller(ctx), person)
	} else {
		request, err = q.directory.ResumeAccessRequest(ctx, graph.Caller(ctx), person, *requestID)
	}
	if request == nil {
		return nil, err
	}
	return &model.SubjectAccess{ID: request.PersonID, RequestID: request.ID, Request: *request}, nil
}

type subjectAccess struct{ root }

func (r subjectAccess) Identity(ctx context.Context, obj *model.SubjectAccess) (json.RawMessage, error) {
	return erasure.PresentWhole(r.directory.Dossier(ctx, graph.Caller(ctx), obj.Request, erasure.Whole))
}

func (r subjectAccess) IdentityPart(
	ctx context.Context,
	obj *model.SubjectAccess,
	after *string,
) (*erasure.SubjectAccessPart, error) {
	extent := erasure.PartAfter(graph.OrZero(after))
	return erasure.PresentPart(r.directory.Dossier(ctx, graph.Caller(ctx), obj.Request, extent))
}

func (q query) Export(ctx context.Context, id uuid.UUID, part int) (*model.ExportPart, error) {
	read, err := q.directory.Export(ctx, graph.Caller(ctx), id, part)
	if read == nil || err != nil {
		return nil, err
	}
	return &model.ExportPart{
		Ready:   read.ListingID != uuid.Nil,
		Refusal: graph.Optional(read.Refusal),
		Parts:   read.Parts,
		People:  read.People,
		Text:    read.Text.Expose(),
		Rows:    read.Rows,
		LeftOut: read.LeftOut,
	}, nil
}

// These two are reached only through their root fields, where they are guarded.
var errNotByKey = fault.BadInput.Errorf("that type cannot be looked up by its key")

func (entity) FindErasurePreviewByID(context.Context, uuid.UUID) (*model.ErasurePreview, error) {
	return nil, errNotByKey
}

func (entity) FindSubjectAccessByID(context.Context, uuid.UUID) (*model.SubjectAccess, error) {
	return nil, errNotByKey
}
