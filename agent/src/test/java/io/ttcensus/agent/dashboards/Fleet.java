package io.ttcensus.agent.dashboards;

import io.ttcensus.agent.cli.Main;
import io.ttcensus.agent.daemon.Agent;
import io.ttcensus.agent.rig.Agents;
import io.ttcensus.agent.rig.PlantedCpuWait;
import io.ttcensus.agent.rig.Prometheus;
import io.ttcensus.testing.Command;
import io.ttcensus.testing.Script;
import java.io.IOException;
import java.net.URI;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The demo and three more agents, each with a process to record through, under the shipped Prometheus files. */
final class Fleet implements AutoCloseable {
    private final Path folder;
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final List<Host> hosts = new ArrayList<>();
    private Prometheus prometheus;

    /** {@code root} is where the agent looks for cards. */
    record Host(String instance, Path root, Command.Running decode) {
        void tell(String lines) {
            Script.tell(decode, lines);
        }

        /** The agent sees nothing of this process until it has ended. */
        void runUnseen(String lines, String variable) throws IOException {
            Path elsewhere = Files.createTempDirectory(root, "unseen");
            Script.PLAIN.run(elsewhere, lines, variable);
            try (DirectoryStream<Path> files = Files.newDirectoryStream(elsewhere, "*.seg")) {
                for (Path file : files) {
                    Files.move(file, segments(root).resolve(file.getFileName()));
                }
            }
        }

        Command.Running startProcess(String variable) {
            return Script.PLAIN.start(segments(root), variable);
        }
    }

    Fleet(Path folder) {
        this.folder = folder;
    }

    void start() throws IOException {
        Path demoRoot = Files.createDirectory(folder.resolve("demo"));
        Command.Running demo = Command.java(
                        Main.class, "demo", "--listen", "127.0.0.1:0", "--dir", segments(demoRoot), "--root", demoRoot)
                .start();
        // Killed outright, it would leave its temporary folder behind.
        closers.push(() -> {
            demo.process().destroy();
            demo.finish();
        });
        for (String name : List.of("a", "b", "c")) {
            Path root = Files.createDirectory(folder.resolve(name));
            Agent agent = Agents.start(segments(root), root);
            closers.push(agent::close);
            addHost(agent.url(), root);
        }
        addHost(Agents.urlOf(demo), demoRoot);
        prometheus = Shipped.startPrometheus(
                folder, hosts.stream().map(Host::instance).toList());
        closers.push(prometheus::close);
    }

    private static Path segments(Path root) {
        return root.resolve("segments");
    }

    private void addHost(String url, Path root) throws IOException {
        Command.Running decode = Script.PLAIN.start(
                segments(root),
                "PN_TT_ONCARD_BATCH_FAMILY=Eltwise",
                "TTCENSUS_SCHEDSTAT=" + new PlantedCpuWait(root).file());
        closers.push(decode::close);
        hosts.add(new Host(URI.create(url).getAuthority(), root, decode));
    }

    List<Host> plainHosts() {
        return hosts.subList(0, 3);
    }

    Host demo() {
        return hosts.getLast();
    }

    Prometheus prometheus() {
        return prometheus;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }
}
