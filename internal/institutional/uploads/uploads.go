// Package uploads is which files a storage service may take, and who may say so.
package uploads

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/uptrace/bun"

	"cortex/internal/facts"
	"cortex/internal/institutional/access"
	"cortex/internal/institutional/versioned"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/fault"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/postgres"
	"cortex/internal/platform/token"
)

const (
	editPermission   = "platform.uploads.edit"
	managePermission = "platform.uploads.manage"

	// maxBytes is the largest Int of the graph. maxTTL is a week, the longest that S3 signs an address for.
	maxBytes      = 1<<31 - 1
	maxTTL        = 7 * 24 * 60 * 60
	maxPendingTTL = 90 * 24 * 60 * 60
)

// contentTypeShape is RFC 6838's, with no wildcard and no parameters.
var contentTypeShape = regexp.MustCompile(`^[a-z0-9][a-z0-9!#$&^_.+-]{0,126}/[a-z0-9][a-z0-9!#$&^_.+-]{0,126}$`)

// Context is a place where files are uploaded.
type Context struct {
	bun.BaseModel `bun:"upload_contexts"`
	versioned.Record
	facts.UploadContext
}

// Fact implements [versioned.Entity].
func (c *Context) Fact() broker.Fact { return facts.UploadContextConfig.At(c.Stamp(), c.UploadContext) }

// Policy allows one type of file in one context.
type Policy struct {
	bun.BaseModel `bun:"upload_policies"`
	versioned.Record
	facts.UploadPolicy
}

// Fact implements [versioned.Entity].
func (p *Policy) Fact() broker.Fact { return facts.UploadPolicyConfig.At(p.Stamp(), p.UploadPolicy) }

// EditorRoles returns the roles that a context may name.
func EditorRoles(ctx context.Context, tx *postgres.Tx) (roles []access.Role, err error) {
	err = tx.NewSelect().Model(&roles).Where("? = ANY (permissions)", editPermission).OrderExpr("lower(name)").Scan(ctx)
	return roles, err
}

// SetContext makes a context, or changes who edits it.
func SetContext(
	ctx context.Context,
	editor versioned.Editor,
	version int,
	typed facts.UploadContext,
) (*Context, error) {
	key, err := versioned.Key("a context", typed.Key)
	if err != nil {
		return nil, err
	}
	c := &Context{}
	return c, editor.Set(ctx, c, version, func() error {
		roles, err := EditorRoles(ctx, editor.Tx)
		for _, id := range typed.EditorRoleIDs {
			if !slices.Contains(c.EditorRoleIDs, id) &&
				!slices.ContainsFunc(roles, func(r access.Role) bool { return r.ID == id }) {
				return cmp.Or(err, fault.BadInput.Errorf("an editor must be a role that has %s", editPermission))
			}
		}
		c.Key, c.EditorRoleIDs = key, append([]uuid.UUID{}, ids.Distinct(typed.EditorRoleIDs)...)
		return err
	}, "key = ?", key)
}

// Editable returns the keys of the contexts whose policies the caller may change.
func Editable(ctx context.Context, tx *postgres.Tx, caller token.Caller) (keys []string, err error) {
	err = tx.NewSelect().Model((*Context)(nil)).Column("key").
		Where("? OR jsonb_exists(editor_role_ids, (?)::text)", caller.Can(managePermission), access.RoleOf(caller.ID)).
		Scan(ctx, &keys)
	return keys, err
}

// SetPolicy makes a policy, or changes it, if the author may edit its context.
func SetPolicy(
	ctx context.Context,
	editor versioned.Editor,
	version int,
	typed facts.UploadPolicy,
) (_ *Policy, err error) {
	if typed.Context, err = versioned.Key("a context", typed.Context); err != nil {
		return nil, err
	}
	editable, err := Editable(ctx, editor.Tx, editor.Author)
	switch typed.ContentType = strings.ToLower(strings.TrimSpace(typed.ContentType)); {
	case err != nil:
		return nil, err
	case !slices.Contains(editable, typed.Context):
		return nil, fault.Forbidden.Because(
			"not_an_editor",
			"there is no context %q whose policies you may edit",
			typed.Context,
		)
	case !contentTypeShape.MatchString(typed.ContentType):
		return nil, fault.BadInput.Because("not_a_content_type", "give one whole content type, such as application/pdf")
	case typed.MaxBytes < 1 || typed.MaxBytes > maxBytes:
		return nil, fault.BadInput.Because("size_out_of_range", "the size cap is from 1 byte to just under 2 GiB")
	case min(typed.UploadTTLSeconds, typed.DownloadTTLSeconds) < 1 || max(typed.UploadTTLSeconds, typed.DownloadTTLSeconds) > maxTTL:
		return nil, fault.BadInput.Because("ttl_out_of_range", "an address works for 1 second to 7 days")
	case typed.PendingTTLSeconds < typed.UploadTTLSeconds || typed.PendingTTLSeconds > maxPendingTTL:
		return nil, fault.BadInput.Because(
			"pending_ttl_out_of_range",
			"a pending upload is kept for at least as long as its address works, and at most 90 days",
		)
	}
	p := &Policy{}
	return p, editor.Set(ctx, p, version, func() error {
		p.UploadPolicy = typed
		return nil
	}, "context = ? AND content_type = ?", typed.Context, typed.ContentType)
}
