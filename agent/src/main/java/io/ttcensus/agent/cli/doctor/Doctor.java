package io.ttcensus.agent.cli.doctor;

import io.ttcensus.agent.daemon.AgentOptions;
import io.ttcensus.agent.export.otlp.OtlpSettings;
import io.ttcensus.agent.http.security.AccessControl;
import io.ttcensus.agent.io.BadInputException;
import io.ttcensus.agent.source.card.PciCard;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs every check. */
public final class Doctor {
    private Doctor() {}

    /** {@code environment} represents that of a decode started from the same shell. */
    public static Diagnosis examine(
            AgentOptions options, Map<String, String> environment, Optional<String> python, Optional<Service> service) {
        HostFiles host = new HostFiles(options.root());
        DriverCheck driver = new DriverCheck(host);
        CardCheck cards = new CardCheck(host, driver, CardCheck.READ_TIMEOUT);

        Map<String, List<Finding>> checks = new LinkedHashMap<>();
        service.ifPresent(installed -> checks.put("service", List.of(installed.examine(host))));
        checks.put("driver", List.of(driver.examine()));
        try {
            List<PciCard> onBus = PciCard.list(host.root());
            checks.put("cards", cards.examine(onBus));
            checks.put("huge-pages", List.of(HugePageCheck.examine(host, onBus)));
        } catch (IOException e) {
            Finding unlisted = Finding.warning(
                    PciCard.busFolder(host.root()) + " cannot be listed, so cards without tt-kmd are not seen",
                    "check --root and its mounts");
            checks.put(
                    "cards",
                    Stream.concat(Stream.of(unlisted), cards.examine(List.of()).stream())
                            .toList());
        }
        checks.put("permissions", PermissionCheck.examine(host, cards.numbers()));
        checks.put("segments", List.of(FolderCheck.segments(options.segments())));
        Finding state = FolderCheck.state(options.state(), options.segments());
        checks.put(
                "state",
                List.of(service.map(installed -> installed.ofState(options.state(), state))
                        .orElse(state)));
        checks.put("space", List.of(SpaceCheck.examine(options.segments())));
        checks.put(
                "remove-ipc",
                List.of(RemoveIpcCheck.examine(host, options.segments(), environment.containsKey("container"))));
        checks.put("uprobes", List.of(UprobeCheck.examine(host)));
        checks.put("port", List.of(PortCheck.examine(options.listen())));
        options.webConfig()
                .map(Doctor::examineWebConfig)
                .ifPresent(seen -> checks.put(
                        "web-config",
                        List.of(service.map(installed -> installed.ofFile(seen)).orElse(seen))));
        checks.put("otlp", examineOtlp(environment));
        checks.put("clock", List.of(ClockCheck.examine(host)));
        checks.put("batch-filter", BatchCheck.examine(options.segments(), environment));

        python.ifPresent(given -> checks.put("times", PythonCheck.examine(given, environment)));
        List<Diagnosis.Entry> entries = new ArrayList<>();
        checks.forEach((check, findings) -> findings.forEach(each -> entries.add(new Diagnosis.Entry(check, each))));
        return new Diagnosis(entries);
    }

    private static List<Finding> examineOtlp(Map<String, String> environment) {
        try {
            return OtlpSettings.from(
                            name -> Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty()))
                    .stream()
                    .map(_ -> Finding.ok("The OTLP settings are valid. The collector was not contacted"))
                    .toList();
        } catch (BadInputException e) {
            return List.of(refusal(e));
        }
    }

    private static Finding refusal(BadInputException e) {
        return Finding.failure(String.valueOf(e.getMessage()), "fix it, or the agent will not start");
    }

    private static Finding examineWebConfig(Path file) {
        try (AccessControl access = new AccessControl(Optional.of(file))) {
            return Finding.ok(file + " can be used, " + (access.tls().isPresent() ? "with" : "without") + " TLS");
        } catch (BadInputException e) {
            return refusal(e);
        }
    }
}
