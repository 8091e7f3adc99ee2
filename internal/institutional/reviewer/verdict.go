package reviewer

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"cortex/internal/platform/words"
)

const (
	maxFindings      = 20
	maxFindingLength = 1000
)

// checkNames are the aspects that the instructions ask the model to judge.
var checkNames = []string{"grammar", "logic", "language", "safety"}

// Check is the verdict on one aspect of a draft.
type Check struct {
	Name     string   `json:"name"`
	Passed   bool     `json:"passed"`
	Findings []string `json:"findings"`
}

// Verdict has a check for every aspect.
type Verdict []Check

// Approves is true only if there are checks, and all have passed.
func (v Verdict) Approves() bool {
	return len(v) > 0 && !slices.ContainsFunc(v, func(check Check) bool { return !check.Passed })
}

// parseVerdict returns [ErrMalformed] unless the response repeats the nonce and answers each check exactly once.
func parseVerdict(response []byte, nonce string) (Verdict, error) {
	content, err := completionContent(response)
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(content, &fields); err != nil {
		return nil, ErrMalformed
	}
	if string(fields["review"]) != `"`+nonce+`"` || hasDuplicateKey(content) {
		return nil, ErrMalformed
	}
	var verdict Verdict
	for _, name := range checkNames {
		check, err := parseCheck(name, fields[name])
		if err != nil {
			return nil, err
		}
		verdict = append(verdict, check)
	}
	return verdict, nil
}

// codeFence matches the Markdown fence that many models put round JSON.
var codeFence = regexp.MustCompile("(?s)^\\s*```(?:json)?(.*)```\\s*$")

// reasoning matches the notes that some models write before their answer. Nothing in them counts as a verdict.
var reasoning = regexp.MustCompile(`(?s)^\s*<think>.*?</think>`)

// finishedReasons are the words by which servers say that the model ended its answer, and was not cut off.
var finishedReasons = []string{"stop", "eos"}

// completionContent returns what the model said, if it finished saying it.
func completionContent(response []byte) ([]byte, error) {
	var completion struct {
		Choices []struct {
			FinishReason string `json:"finish_reason"`
			Message      struct{ Content string }
		}
	}
	if err := json.Unmarshal(response, &completion); err != nil {
		return nil, ErrMalformed
	}
	if len(completion.Choices) == 0 || !slices.Contains(finishedReasons, completion.Choices[0].FinishReason) {
		return nil, ErrMalformed
	}
	answer := reasoning.ReplaceAllString(completion.Choices[0].Message.Content, "")
	return []byte(codeFence.ReplaceAllString(answer, "$1")), nil
}

func parseCheck(name string, object json.RawMessage) (Check, error) {
	var answer struct {
		Passed   *bool
		Findings []string
	}
	if err := json.Unmarshal(object, &answer); err != nil {
		return Check{}, ErrMalformed
	}
	if answer.Passed == nil || hasDuplicateKey(object) {
		return Check{}, ErrMalformed
	}
	findings := answer.Findings[:min(len(answer.Findings), maxFindings)]
	for i, finding := range findings {
		findings[i] = words.Truncate(strings.ReplaceAll(finding, "\x00", ""), maxFindingLength)
	}
	return Check{Name: name, Passed: *answer.Passed, Findings: findings}, nil
}

// hasDuplicateKey reports whether an object has a key twice, in any letter case. Package json would silently keep the
// last of the two answers.
func hasDuplicateKey(object []byte) bool {
	keys := gjson.GetBytes(object, "@keys").Array()
	distinct := map[string]bool{}
	for _, key := range keys {
		distinct[strings.ToLower(key.String())] = true
	}
	return len(distinct) < len(keys)
}
