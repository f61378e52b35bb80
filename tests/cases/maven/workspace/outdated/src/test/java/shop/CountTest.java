package shop;

import static org.junit.Assert.assertEquals;

import java.util.List;
import org.junit.Test;

public class CountTest {
    @Test
    public void lists() {
        assertEquals(List.of(), new Stock().items());
    }

    @Test
    public void counts() {
        Stock stock = new Stock();
        stock.add("bolts", 5);
        String total = stock.total();
        assertEquals("5", total);
    }
}
