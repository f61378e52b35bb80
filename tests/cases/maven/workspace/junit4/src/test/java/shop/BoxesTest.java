package shop;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.util.Arrays;
import java.util.Collection;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class BoxesTest {
    @Parameterized.Parameters(name = "{index}: {0} in {1}")
    public static Collection<Object[]> rows() {
        return Arrays.asList(new Object[][] {{1, 1}, {11, 2}, {20, 2}, {25, 3}});
    }

    private final int count;
    private final int boxes;

    public BoxesTest(int count, int boxes) {
        this.count = count;
        this.boxes = boxes;
    }

    @Test
    public void packs() {
        assertTrue(count > 0);
        assertEquals(boxes, Stock.boxes(count, 10));
    }

    @Test
    public void packsSomething() {
        assertTrue(Stock.boxes(count, 10) > 0);
    }
}
