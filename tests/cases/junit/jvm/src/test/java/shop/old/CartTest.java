package shop.old;

class CartTest {
    @org.junit.jupiter.api.Test void adds() {}
}
