package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DisplayName;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StockTest {
    private Stock stock;

    @BeforeEach
    void open() {
        stock = new Stock();
    }

    @Test
    void startsEmpty() {
        assertTrue(stock.items().isEmpty());
    }

    @Nested
    @DisplayName("after a delivery")
    class Delivered {
        @Test
        @DisplayName("discarding \"nails\" (all of them) lowers the total")
        void discards() {
            Stock other = new Stock();
            other.add("glue", 1);
            stock.add("bolts", 5);
            assertEquals(5, stock.total());
            stock.add("nails", 3);
            assertEquals(List.of("bolts", "nails"), stock.items());
            stock.discard("nails");
            assertEquals(5, stock.total());
            assertEquals(1, other.total());
        }

        @Test
        void discardsNothingElse() {
            stock.add("bolts", 5);
            assertEquals(List.of("bolts"), stock.items());
        }
    }

    @Test
    void tidies() {
        int perBox = 10;
        assertEquals(1, Stock.boxes(5, perBox));
        stock.add("bolts", 0);
        stock.add("nails", 3);
        assertEquals(3, stock.total());
        stock.tidyInBackground();
        assertEquals(List.of("nails"), stock.items());
    }

    @ParameterizedTest(name = "{0} by {1}")
    @CsvSource({"1, 10, 1", "11, 10, 2", "20, 10, 2", "25, 12, 3"})
    void packs(int count, int perBox, int boxes) {
        assertTrue(perBox > 0);
        assertEquals(boxes, Stock.boxes(count, perBox));
    }
}
