package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.List;
import org.junit.Test;

public class ShelfTest {
    private final Stock stock = new Stock();

    @Test
    public void startsEmpty() {
        assertTrue(stock.items().isEmpty());
    }

    @Test
    public void discards() {
        Stock other = new Stock();
        other.add("glue", 1);
        stock.add("bolts", 5);
        stock.add("nails", 3);
        assertEquals(List.of("bolts", "nails"), stock.items());
        stock.discard("nails");
        assertEquals(5, stock.total());
        assertEquals(1, other.total());
    }

    @Test
    public void dropsWhatIsEmpty() {
        int perBox = 10;
        assertEquals(1, Stock.boxes(5, perBox));
        stock.add("bolts", 0);
        stock.add("nails", 3);
        stock.dropEmpty();
        assertEquals(List.of("nails"), stock.items());
    }
}
