FROM maven:3.9.12-eclipse-temurin-25-noble AS build
RUN apt-get update && apt-get install -y --no-install-recommends gcc libc6-dev make
WORKDIR /src
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dmaven.test.skip package

FROM eclipse-temurin:25.0.2_10-jre-noble
COPY --from=build /src/agent/target/lib /opt/ttcensus/lib
COPY --from=build /src/agent/target/ttcensus.jar /src/packaging/jvm.options /src/LICENSE /opt/ttcensus/
# A volume that is mounted here keeps the history, and takes this owner.
RUN install -d -m 700 -o 10400 -g 10400 /var/lib/ttcensus
ENV XDG_STATE_HOME=/var/lib
USER 10400:10400
# A container's own loopback cannot be reached. Whoever publishes the port decides who may connect.
ENV TTCENSUS_LISTEN=:10400
EXPOSE 10400
ENTRYPOINT ["java", "@/opt/ttcensus/jvm.options", "-jar", "/opt/ttcensus/ttcensus.jar"]
CMD ["serve"]
