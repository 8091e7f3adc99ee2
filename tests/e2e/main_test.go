package e2e_test

import (
	"testing"

	"cortex/tests/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

type (
	Form   = e2e.Form
	Object = e2e.Object
)
