package report

import "strings"

func Title(name string, width int) string {
	return name + strings.Repeat(".", width-len(name))
}

func Rule(width int) string { return strings.Repeat("-", width) }
