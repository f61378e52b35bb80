package broken

import "testing"

func TestAdd(t *testing.T) { missing() }
