package io.ttcensus.view;

import io.ttcensus.census.Tally;
import io.ttcensus.census.Workload;
import io.ttcensus.report.Report;
import io.ttcensus.units.Units;
import java.util.ArrayList;
import java.util.List;

/** A whole report as blocks. */
public final class ReportBlocks {
    private ReportBlocks() {}

    public static List<Block> of(Report report, int mostRows) {
        List<Block> blocks = new ArrayList<>();
        for (Workload workload : report.census().workloads()) {
            Tally total = workload.total();
            blocks.add(new Block.Heading(
                    1, workload.name() + " (" + workload.clock().label() + " clock)"));
            blocks.addAll(CensusBlocks.totals(workload, total));
            if (!workload.cells().isEmpty()) {
                blocks.add(new Block.Heading(2, "Families"));
                blocks.add(CensusBlocks.families(workload.families(), total));
                blocks.add(new Block.Heading(2, "Rows"));
                blocks.addAll(CensusBlocks.rows(workload.rows(), total, mostRows));
                blocks.addAll(CensusBlocks.batches(workload.rows()));
            }
        }
        if (blocks.isEmpty()) {
            blocks.add(
                    new Block.Paragraph(
                            "Nothing has been recorded. Run a program that is linked with the probe, or try \"ttcensus demo\"."));
        }
        if (report.origin().hostOps() > 0) {
            blocks.add(new Block.Paragraph(
                    "Skipped: " + Units.count(report.origin().hostOps(), "op") + " that ran on the host."));
        }
        return blocks;
    }
}
