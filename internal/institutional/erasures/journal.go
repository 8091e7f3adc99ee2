package erasures

import (
	"bufio"
	"context"
	"crypto/hmac"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"cortex/internal/facts"
	"cortex/internal/platform/broker"
	"cortex/internal/platform/ids"
	"cortex/internal/platform/keyring"
)

// An entry is one word, of characters that no log format escapes, so it can be found in any of them:
//
//	cortex-erasure:TENANT:ERASURE:BATCH:COUNT:pID.sID.lID:SIGNATURE
//
// COUNT is how many ids the batch has over all its entries. The signature is there
// because strangers can write to logs, a proxy's for one, and an entry erases people.
const (
	marker = "cortex-erasure:"
	// idsPerEntry keeps a line under 4 KiB, above which logs begin to cut or split them.
	idsPerEntry = 80

	personTag, submissionTag, leadTag = "p", "s", "l"
)

var entryPattern = regexp.MustCompile(
	marker + `(?:(([0-9a-f-]{36}):([0-9a-f-]{36}):([0-9a-f-]{36}):(\d+):([0-9a-z.-]+)):([0-9a-f]{32}))?`,
)

func sign(key keyring.Hasher, tenant uuid.UUID, body string) string {
	return hex.EncodeToString(key.Hash(tenant, "erasure", body)[:16])
}

// Journal logs the ids of all that identity erases, at every log level. Restoring a
// backup undoes the later erasures together with their receipts, and the log is what is left.
func Journal(log *slog.Logger, key keyring.Hasher) broker.Handler {
	return broker.Handle(func(ctx context.Context, event broker.Event[facts.Erasure]) error {
		var all []string
		for _, id := range event.Data.People {
			all = append(all, personTag+id.String())
		}
		for _, id := range event.Data.Submissions {
			all = append(all, submissionTag+id.String())
		}
		for _, link := range event.Data.Links.Leads {
			all = append(all, leadTag+link.LeadID.String())
		}
		for part := range slices.Chunk(all, idsPerEntry) {
			body := fmt.Sprintf(
				"%s:%s:%s:%d:%s",
				event.Tenant,
				event.Data.ErasureID,
				event.Data.BatchID,
				len(all),
				strings.Join(part, "."),
			)
			line := slog.NewRecord(
				time.Now(),
				slog.LevelInfo,
				"erased: keep this line for as long as any older backup",
				0,
			)
			line.Add("entry", marker+body+":"+sign(key, event.Tenant, body))
			if err := log.Handler().Handle(ctx, line); err != nil {
				return err
			}
		}
		return nil
	}, facts.PersonErased)
}

// Record is one batch of an erasure, as the log has it.
type Record struct {
	facts.Erased

	Tenant, ErasureID uuid.UUID
}

// Reader gathers records from logs, in any order and with any repeats.
type Reader struct {
	key      keyring.Hasher
	batches  map[uuid.UUID]*batch
	problems []error
}

type batch struct {
	tenant, erasure uuid.UUID
	count           int
	found           map[string]bool
}

// NewReader returns a reader that believes only what [Journal] wrote with this key.
func NewReader(key keyring.Hasher) *Reader {
	return &Reader{key: key, batches: map[uuid.UUID]*batch{}}
}

// Read takes the entries out of a text, and ignores the rest of it.
func (r *Reader) Read(name string, text io.Reader) error {
	lines := bufio.NewReader(text)
	// Finding nothing in a compressed log must not pass for there being nothing in it.
	start, _ := lines.Peek(512) // the loop meets the same error
	if kind := http.DetectContentType(start); !strings.HasSuffix(kind, "charset=utf-8") {
		return fmt.Errorf("%s is not UTF-8 text but %s: decompress or export it first", name, kind)
	}
	for number := 1; ; number++ {
		line, err := lines.ReadString('\n')
		for _, match := range entryPattern.FindAllStringSubmatch(line, -1) {
			if !r.add(match) {
				r.problems = append(
					r.problems,
					fmt.Errorf(
						"%s:%d: an entry is cut short, altered or another installation's, and was not used",
						name,
						number,
					),
				)
			}
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("read %s: %w", name, err)
		}
	}
}

func (r *Reader) add(match []string) bool {
	body, signature := match[1], match[7]
	tenant, err := uuid.Parse(match[2])
	if err != nil || !hmac.Equal([]byte(signature), []byte(sign(r.key, tenant, body))) {
		return false
	}
	// From here on, it is as Journal wrote it.
	id := uuid.MustParse(match[4])
	if r.batches[id] == nil {
		count, _ := strconv.Atoi(match[5])
		r.batches[id] = &batch{
			tenant:  tenant,
			erasure: uuid.MustParse(match[3]),
			count:   count,
			found:   map[string]bool{},
		}
	}
	for tagged := range strings.SplitSeq(match[6], ".") {
		r.batches[id].found[tagged] = true
	}
	return true
}

// Records returns what has been read, oldest first. They are good even with an
// error, which names the entries that could not be used and the records that lack some.
// To have found none is an error too, since that is how a new machine's log looks.
func (r *Reader) Records() ([]Record, error) {
	var records []Record
	problems := slices.Clone(r.problems)
	if len(r.batches) == 0 {
		problems = append(
			problems,
			errors.New(
				"the logs have no erasure: unless nobody was ever erased, give those that institutional wrote before the restore",
			),
		)
	}
	for _, id := range slices.SortedFunc(maps.Keys(r.batches), ids.Compare) {
		b := r.batches[id]
		if len(b.found) < b.count {
			problems = append(
				problems,
				fmt.Errorf(
					"the logs have only %d of the %d ids in a batch of erasure %s",
					len(b.found),
					b.count,
					b.erasure,
				),
			)
		}
		byTag := map[string][]uuid.UUID{}
		for _, tagged := range slices.Sorted(maps.Keys(b.found)) {
			byTag[tagged[:1]] = append(byTag[tagged[:1]], uuid.MustParse(tagged[1:]))
		}
		records = append(records, Record{
			Tenant: b.tenant, ErasureID: b.erasure,
			Erased: facts.Erased{People: byTag[personTag], Submissions: byTag[submissionTag], Leads: byTag[leadTag]},
		})
	}
	return records, errors.Join(problems...)
}
