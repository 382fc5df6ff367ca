package io.ttcensus.agent.view.top;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What the user has chosen to see, and how each key changes that. */
public final class Choices {
    static final int ESCAPE = 27;
    static final int UP = -10;
    static final int DOWN = -11;
    static final int PAGE_UP = -12;
    static final int PAGE_DOWN = -13;
    private static final int CONTROL_C = 3;
    private static final int PAGE = 10;

    private Sort sort;
    private boolean reversed;
    private String filter;
    private boolean typing;
    private int workload;
    private int scrolled;
    private volatile boolean recent;
    private boolean done;

    public Choices(Sort sort, String filter, boolean recent) {
        this.recent = recent;
        this.sort = sort;
        this.filter = filter;
    }

    void press(int key) {
        switch (key) {
            case CONTROL_C -> done = true;
            case UP -> scrolled = Math.max(0, scrolled - 1);
            case DOWN -> scrolled++;
            case PAGE_UP -> scrolled = Math.max(0, scrolled - PAGE);
            case PAGE_DOWN -> scrolled += PAGE;
            default -> {
                scrolled = 0;
                if (key == ESCAPE) {
                    filter = "";
                    typing = false;
                } else if (typing) {
                    type(key);
                } else {
                    command(key);
                }
            }
        }
    }

    private void type(int key) {
        switch (key) {
            case '\r', '\n' -> typing = false;
            case '\b', 0x7f ->
                filter = filter.isEmpty() ? "" : filter.substring(0, filter.offsetByCodePoints(filter.length(), -1));
            default -> filter += key < ' ' ? "" : String.valueOf((char) key);
        }
    }

    private void command(int key) {
        switch (key) {
            case 'q' -> done = true;
            case 's' -> sort = sort.next();
            case 't' -> recent = !recent;
            case 'r' -> reversed = !reversed;
            case '/' -> typing = true;
            case 'w', '\t' -> workload++;
            default -> {}
        }
    }

    /** Safe to call from any thread. */
    public boolean wantsRecent() {
        return recent;
    }

    boolean isDone() {
        return done;
    }

    /** Which of this many workloads is shown. */
    int workloadAmong(int count) {
        workload %= count;
        return workload;
    }

    /** The rows that match the filter, in the chosen order. */
    List<Row> select(Answers answers) {
        String wanted = filter.toLowerCase(Locale.ROOT);
        Comparator<Row> order = sort.order(answers.basis());
        return answers.rows().stream()
                .filter(row -> row.key().toString().toLowerCase(Locale.ROOT).contains(wanted))
                .sorted(reversed ? order.reversed() : order)
                .toList();
    }

    /** The index of the first of {@code count} rows to show, when {@code maxLines} of them fit. */
    int firstRow(int count, int maxLines) {
        scrolled = Math.clamp(scrolled, 0, Math.max(0, count - maxLines));
        return scrolled;
    }

    String describe() {
        return "by " + sort.label() + (reversed ? ", reversed" : "")
                + (filter.isEmpty() ? "" : ", matching \"" + filter + "\"");
    }

    String keys() {
        return typing
                ? "filter: " + filter + "_   Enter keeps it, Esc clears it"
                : "q quit  s sort  r reverse  / filter  w workload  t " + (recent ? "totals" : "recent")
                        + "  ↑↓ scroll";
    }
}
