package imports

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"cortex/internal/connectors/intake"
	"cortex/internal/connectors/leadfile"
	"cortex/internal/facts"
	"cortex/internal/platform/keyring"
	"cortex/internal/platform/words"
	"cortex/internal/shared/pii"
)

// tenant keeps in memory what the database would.
type tenant struct {
	t       *testing.T
	store   intake.Store
	history history
	// encoding is the operator's choice, if they make one.
	encoding leadfile.Encoding
	// numbers count the submissions in the order in which they were first seen.
	numbers map[uuid.UUID]int
}

func newTenant(t *testing.T) *tenant {
	t.Helper()
	keys := keyring.Dir(t.TempDir())
	_, err := keys.Generate()
	require.NoError(t, err)
	store, err := intake.NewStore(keys)
	require.NoError(t, err)
	known := history{submissions: map[uuid.UUID]uuid.UUID{}, erased: map[uuid.UUID]bool{}}
	return &tenant{t: t, store: store, history: known, numbers: map[uuid.UUID]int{uuid.Nil: 0}}
}

func (n *tenant) number(submission uuid.UUID) int {
	if _, seen := n.numbers[submission]; !seen {
		n.numbers[submission] = len(n.numbers)
	}
	return n.numbers[submission]
}

// take imports a file, and says what became of each row and which submission it is.
func (n *tenant) take(content string, mapping leadfile.Mapping) string {
	n.t.Helper()
	options := leadfile.Options{BusinessKeys: words.NewSet("curso"), Encoding: n.encoding}
	file, err := leadfile.Open(strings.NewReader(content), int64(len(content)), options)
	require.NoError(n.t, err)
	require.NoError(n.t, file.Map(mapping))
	maker := newKeyMaker(n.store, uuid.Nil, file, true)
	n.history.taken = map[uuid.UUID]bool{}

	var results []string
	for row, err := range file.Rows() {
		require.NoError(n.t, err)
		v := n.history.recognise(row, maker.keysOf(row))
		name := map[outcome]string{accepted: "new", completed: "completes", repeated: "repeats"}[v.outcome]
		results = append(results, fmt.Sprint(name, " ", n.number(v.submission)))
	}
	return strings.Join(results, ", ")
}

// tookInRelease stores a row as version 0.1.0 did.
func (n *tenant) tookInRelease(row leadfile.Row) {
	id := keyMaker{store: n.store}.contentID(row)
	n.history.submissions[id] = id
	n.number(id)
}

func (n *tenant) erase(number int) {
	for key, submission := range n.history.submissions {
		if n.number(submission) == number {
			n.history.erased[key] = true
			delete(n.history.submissions, key)
		}
	}
}

func TestARowIsTheSameRowHoweverItIsMappedOrSaved(t *testing.T) {
	t.Parallel()
	const (
		file    = "Nome;Celular;Área\nAna Lima;(41) 98888-0001;Direito\nRui Prado;41988880002;"
		resaved = "phone,name,area\n+5541988880001,ANA LIMA,Direito"
	)
	n := newTenant(t)
	require.Equal(t, "new 1, new 2", n.take(file, nil))
	require.Equal(t, "repeats 1", n.take(resaved, nil))
	require.Equal(t, "completes 1", n.take(resaved, leadfile.Mapping{2: "curso"}))
	require.Equal(t, "repeats 1, repeats 2", n.take(file, leadfile.Mapping{2: "curso"}))
	require.Equal(t, "completes 1, completes 2", n.take(file, leadfile.Mapping{1: leadfile.Ignore}))

	n.erase(1)
	require.Equal(t, "repeats 0", n.take(resaved, leadfile.Mapping{2: leadfile.UTMTerm}))
	require.Equal(t, "repeats 0", n.take("Nome|Telefone\nAna Lima|41 98888 0001", nil))
}

func TestRowsThatOnlyAnIgnoredColumnTellsApartAreTwoRows(t *testing.T) {
	t.Parallel()
	const siblings = "Quem;Celular\nAlice;41988880001\nBento;41988880001\nBento;(41) 98888-0001"
	n := newTenant(t)
	require.Equal(t, "new 1, new 2, repeats 2", n.take(siblings, nil))
	require.Equal(t, "completes 1, completes 2, repeats 2", n.take(siblings, leadfile.Mapping{0: "name"}))
}

func TestANamesakeInAnotherFileNeverCompletesSomebodyElsesRow(t *testing.T) {
	t.Parallel()
	const first, second = "Nome;Recado\nMaria Silva;ramal 1", "Nome;Recado\nMaria Silva;41988880002"
	n := newTenant(t)
	require.Equal(t, "new 1", n.take(first, nil))
	require.Equal(t, "repeats 1", n.take(second, leadfile.Mapping{1: leadfile.Ignore}))
	require.Equal(t, "new 2", n.take(second, leadfile.Mapping{1: "phone"}))
}

func TestARowOfTheFirstReleaseIsFoundThoughMoreOfItIsNowRead(t *testing.T) {
	t.Parallel()
	gael := []pii.Field{{Kind: pii.Name, Value: "Gael Antunes"}, {Kind: pii.Email, Value: "gael@example.com"}}
	for name, c := range map[string]struct {
		stored     leadfile.Row
		file, want string
	}{
		"nothing more": {
			leadfile.Row{Person: gael, Campaign: facts.Campaign{Source: "meta"}},
			"ID;Nome;E-mail;UTM Source\n1;Gael Antunes;gael@example.com;meta\n2;Gael Antunes;gael@example.com;meta",
			"repeats 1, repeats 1",
		},
		"a time, a campaign and a click": {
			leadfile.Row{Person: gael},
			"Submission time,Campaign name,GCLID,Full name,User email\n" +
				"2024-12-03 10:15,Vest,Cj0,Gael Antunes,gael@example.com",
			"completes 1",
		},
		"a column that has since been catalogued": {
			leadfile.Row{Person: gael},
			"Nome;E-mail;Curso\nGael Antunes;gael@example.com;Direito",
			"completes 1",
		},
		"a column that was mapped by hand, and is now guessed": {
			leadfile.Row{Person: gael},
			"Nome do responsável;Nome da criança;E-mail\nCarla Antunes;Gael Antunes;gael@example.com",
			"completes 1",
		},
		"a column that was mapped by hand, against its heading": {
			leadfile.Row{Person: gael},
			"Nome de usuário;Nome completo\ngael@example.com;Gael Antunes",
			"repeats 1",
		},
		"the guardians of two namesakes": {
			leadfile.Row{Person: gael[:1]},
			"Nome;Celular da mãe\nGael Antunes;41988880001\nGael Antunes;41988880002",
			"completes 1, new 2",
		},
		"a later enquiry": {
			leadfile.Row{Person: gael},
			"Nome;E-mail;Data\nGael Antunes;gael@example.com;20/05/2024",
			"new 2",
		},
	} {
		n := newTenant(t)
		n.tookInRelease(c.stored)
		require.Equal(t, c.want, n.take(c.file, nil), name)
		require.NotRegexp(t, "new|completes", n.take(c.file, nil), name)
	}
}

func TestARowOfTheFirstReleaseIsFoundThoughItsPhoneIsNowUnderstood(t *testing.T) {
	t.Parallel()
	for _, typed := range []string{
		"(0xx41) 99123-1003", "+55 55 41 99123-1005", "+55 +351 912 345 670", "41991230001 ou 41991230002",
	} {
		n := newTenant(t)
		n.tookInRelease(
			leadfile.Row{
				Person: []pii.Field{{Kind: pii.Name, Value: "Gael Antunes"}, {Kind: pii.Phone, Value: pii.Text(typed)}},
			},
		)
		file := "Nome;Celular\nGael Antunes;" + typed
		require.Equal(t, "completes 1", n.take(file, nil), typed)
		require.Equal(t, "repeats 1", n.take(file, nil), typed)
	}
}
