package shop;

abstract class Shared {
    @org.junit.jupiter.api.Test void shared() { throw new IllegalStateException("shared"); }
}
