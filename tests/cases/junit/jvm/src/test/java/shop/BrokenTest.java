package shop;

import org.junit.jupiter.api.*;

class BrokenTest {
    @BeforeAll static void open() { throw new IllegalStateException("hook"); }
    @Test void adds() {}
}
