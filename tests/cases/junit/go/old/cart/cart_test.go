package cart

import "testing"

func TestAdd(t *testing.T) {}
