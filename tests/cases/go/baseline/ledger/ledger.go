package ledger

import "fmt"

type Ledger struct {
	entries []int
	balance int
}

func (l *Ledger) Post(cents int) {
	l.entries = append(l.entries, cents)
	l.balance += cents
}

func (l *Ledger) Undo() {
	last := l.entries[len(l.entries)-1]
	l.entries = l.entries[:len(l.entries)-1]
	l.balance -= last
}

func (l *Ledger) Balance() int { return l.balance }

func (l *Ledger) Len() int { return len(l.entries) }

func (l *Ledger) Last() int { return l.entries[len(l.entries)] }

func (l *Ledger) Locked(action func()) { action() }

func Format(cents int) string {
	return fmt.Sprintf("%d.%02d", cents/100, cents%100)
}
