package io.ttcensus.agent.view.top;

import io.ttcensus.census.answers.Answers;
import io.ttcensus.census.model.Row;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** What the user has chosen to see, and how each key changes that. */
public final class Choices {
    static final int ESCAPE = 27;
    private static final int CONTROL_C = 3;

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
        scrolled = 0;
        if (key == CONTROL_C) {
            done = true;
        } else if (key == ESCAPE) {
            filter = "";
            typing = false;
        } else if (typing) {
            type(key);
        } else {
            command(key);
        }
    }

    void scroll(int lines) {
        scrolled = Math.max(0, scrolled + lines);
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
