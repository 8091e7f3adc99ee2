package main

import (
	"strconv"
	"strings"

	"cortex/internal/shared/pii"
	"cortex/tests/bench/labelled"
)

// Each person of a run has a number, from which their tenant and their fields follow.
// Visitors are numbered from zero, and those who come another way from firstStranger.
const firstStranger = 1_000_000

// newStranger returns somebody who has not been seen yet.
func (r *run) newStranger() int { return firstStranger + int(r.strangers.Add(1)) }

func (r *run) tenantOf(person int) int { return person % len(r.Tenants) }

func (r *run) operatorOf(person int) *operator { return r.operators[r.tenantOf(person)] }

// fieldsOf gives one visitor in seven the phone of the tenant's next, which must not join them.
func (r *run) fieldsOf(person int) map[pii.Kind]string {
	fields := labelled.Stranger(person)
	if person%7 == 0 && person < firstStranger {
		fields[pii.Phone] = labelled.Stranger(person + len(r.Tenants))[pii.Phone]
	}
	fields[pii.Name] += surnamePrefix + toLetters.Replace(strconv.Itoa(person))
	return fields
}

// A last surname spells its person's number, since a name is all that every channel carries and a CRM is told.
const surnamePrefix = " Zy"

var (
	toLetters = strings.NewReplacer(
		"0",
		"a",
		"1",
		"b",
		"2",
		"c",
		"3",
		"d",
		"4",
		"e",
		"5",
		"f",
		"6",
		"g",
		"7",
		"h",
		"8",
		"i",
		"9",
		"j",
	)
	toDigits = strings.NewReplacer(
		"a",
		"0",
		"b",
		"1",
		"c",
		"2",
		"d",
		"3",
		"e",
		"4",
		"f",
		"5",
		"g",
		"6",
		"h",
		"7",
		"i",
		"8",
		"j",
		"9",
	)
)

// personNamed returns the number in a name from [run.fieldsOf].
func personNamed(name string) (person int, found bool) {
	_, letters, _ := strings.Cut(name, surnamePrefix)
	person, err := strconv.Atoi(toDigits.Replace(letters))
	return person, err == nil
}
