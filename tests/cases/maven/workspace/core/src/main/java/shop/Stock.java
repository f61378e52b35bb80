package shop;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

public class Stock {
    private final Map<String, Integer> counts = new TreeMap<>();
    private int total;

    public void add(String item, int count) {
        counts.merge(item, count, Integer::sum);
        total += count;
    }

    public void discard(String item) {
        counts.remove(item);
    }

    public int total() {
        return total;
    }

    public List<String> items() {
        return List.copyOf(counts.keySet());
    }

    public void dropEmpty() {
        for (String item : counts.keySet()) {
            if (counts.get(item) == 0) counts.remove(item);
        }
    }

    public void tidyInBackground() {
        CompletableFuture.runAsync(this::dropEmpty).join();
    }

    public static int boxes(int count, int perBox) {
        return count / perBox + 1;
    }
}
