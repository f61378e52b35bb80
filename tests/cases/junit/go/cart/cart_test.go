package cart

import (
	"os"
	"testing"
)

func TestAdd(t *testing.T) {
	t.Run("one item", func(t *testing.T) { t.Fatal("no") })
	t.Run("none", func(t *testing.T) {})
}

func TestTable(t *testing.T) {
	for _, name := range []string{"a/b", "ok", "ok"} {
		t.Run(name, func(t *testing.T) {
			if name != "ok" {
				t.Error("no")
			}
		})
	}
}

func TestLater(t *testing.T) { t.Skip("not yet") }

func TestFlaky(t *testing.T) {
	if _, err := os.Stat("seen"); err != nil {
		os.WriteFile("seen", nil, 0o600)
		t.Fatal("once")
	}
}
