package report

import (
	"strings"
	"testing"
)

func TestRule(t *testing.T) {
	if Rule(2) != "--" {
		t.Fail()
	}
}

func TestTitle(t *testing.T) {
	rule := Rule(8)
	title := Title("May")
	if !strings.HasPrefix(title, "May") || len(title) != len(rule) {
		t.Errorf("got %q", title)
	}
}
