package shop;

import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CartTest extends Shared {
    static int tries;
    @Test void adds() { fail("cart"); }
    @Test @DisplayName("rounds to a cent") void rounds() { fail("round"); }
    @ParameterizedTest @ValueSource(ints = {1, 2}) void holds(int n) { assertEquals(1, n); }
    @Test @Disabled("not yet") void later() {}
    @Test void flaky() { assertTrue(tries++ > 0); }
    @Nested @DisplayName("when empty") class Empty {
        @Test void adds() {}
        @Test void sums() { fail("sum"); }
    }
}
