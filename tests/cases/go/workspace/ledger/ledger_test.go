package ledger

import (
	"strings"
	"testing"
)

func TestFormat(t *testing.T) {
	tests := []struct {
		name  string
		cents int
		want  string
	}{
		{"tens", 150, "1.50"},
		{"large", 123456, "1234.56"},
		{`a "small" sum (1/20)`, 105, "1.05"},
		{"whole", 199, "1.99"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := Format(tt.cents)
			if !strings.Contains(got, ".") {
				t.Fatalf("no point in %q", got)
			}
			if got != tt.want {
				t.Errorf("Format(%d) = %q, want %q", tt.cents, got, tt.want)
			}
		})
	}
}

func TestUndo(t *testing.T) {
	var l Ledger
	l.Post(500)
	t.Logf("posted %d", l.Len())
	l.Post(-200)
	label := strings.ToUpper("undo")
	l.Undo()
	if l.Len() != 1 {
		t.Errorf("%s left %d entries", label, l.Len())
	}
	if got := l.Balance(); got != 500 {
		t.Errorf("balance = %d, want 500", got)
	}
	l.Post(70)
}

func TestEntries(t *testing.T) {
	t.Run("none at first", func(t *testing.T) {
		if new(Ledger).Len() != 0 {
			t.Fail()
		}
	})
	t.Run("the last [one]", func(t *testing.T) {
		var l Ledger
		label := strings.ToUpper("last")
		t.Log(label)
		l.Post(30)
		l.Locked(func() { l.Last() })
		l.Undo()
	})
}
